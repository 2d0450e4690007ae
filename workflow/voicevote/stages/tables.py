"""Write the results as Parquet, CSV and text."""

from pathlib import Path

import pandas as pd

from voicevote import parquet
from voicevote.evaluation import display
from voicevote.evaluation.summary import summarise


def run(
    predictions: Path,
    summary: Path,
    summary_csv: Path,
    folds: Path,
    folds_csv: Path,
    text: Path,
    name: str,
    system: str,
    metric: str,
    seed: int,
) -> None:
    table, about = pd.read_parquet(predictions), parquet.about(predictions)
    overall, by_fold = summarise(table, about["labels"], seed)
    parquet.write(summary, overall, notes=about["notes"])
    parquet.write(folds, by_fold)
    overall.to_csv(summary_csv, index=False)
    # Fold ids are the user's text, which a spreadsheet must not take for a formula.
    by_fold.assign(fold=by_fold.fold.str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)).to_csv(
        folds_csv, index=False
    )
    sizes = ", ".join(
        f"{count:,} {noun}{'s' * (count > 1)}"
        for column, noun in (
            ("utterance", "test recording"),
            ("speaker", "speaker"),
            ("fold", "fold"),
        )
        for count in [table[column].nunique()]
    )
    corpus = f"{name} (synthetic speech)" if table.synthetic.any() else name
    title = f"{corpus}: {sizes}; {system}"
    text.write_text(display.render(overall, metric, title, about["notes"]), encoding="utf-8")
