"""Write the results as Parquet, CSV and text."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from voicevote import parquet, spreadsheet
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
    checks: Sequence[Path] = (),
) -> None:
    table, about = pd.read_parquet(predictions), parquet.about(predictions)
    overall, by_fold = summarise(table, about["labels"], seed)
    parquet.write(summary, overall, notes=about["notes"])
    parquet.write(folds, by_fold)
    spreadsheet.write(summary_csv, overall)
    spreadsheet.write(folds_csv, by_fold, text=["fold"])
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
    sections = [
        display.render(overall, metric, title, about["notes"]),
        *(display.render_check(pd.read_parquet(c), parquet.about(c)["notes"]) for c in checks),
    ]
    text.write_text("\n".join(filter(None, sections)), encoding="utf-8")
