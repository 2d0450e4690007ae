"""Write the tables across experiments, and a page that leads to their reports."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from voicevote import atomic, parquet
from voicevote.evaluation import display, words
from voicevote.publication import files, layouts
from voicevote.report import answer
from voicevote.report.page import write


def run(
    summaries: Sequence[Path],
    folds: Sequence[Path],
    selections: Sequence[Path],
    tables: Sequence[Path],
    text: Path,
    page: Path,
    name: str,
    notes: Sequence[str],
) -> None:
    experiments = [
        layouts.Experiment.of(
            pd.read_parquet(summary), pd.read_parquet(own), parquet.about(summary)
        )
        for summary, own in zip(summaries, folds, strict=True)
    ]
    published = layouts.tables(experiments, notes)
    files.write(tables, published, notes=notes)
    overview = published["overview"].printed[0]
    plain = overview.cells.replace(r" \[[-\d., ]*\]$", "", regex=True)
    told = [note for note in overview.notes if note != words.INTERVALS]
    atomic.write_text(text, display.render_printed(f"{name}: {overview.caption}", plain, told))
    write(
        page,
        "overview.html",
        title=name,
        subtitle="Each experiment's own report is in a folder beside this page's.",
        experiments=[
            (experiment, answer.answers(experiment.summary, pd.read_parquet(selection)))
            for experiment, selection in zip(experiments, selections, strict=True)
        ],
        published={name: table.printed for name, table in published.items()},
    )
