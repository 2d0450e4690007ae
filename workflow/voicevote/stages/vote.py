"""Combine the classifiers' probabilities into every system's predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import parquet
from voicevote.errors import InputError
from voicevote.evaluation.predictions import of_people, personal, rows


def run(
    manifest: Path,
    probabilities: Sequence[Path],
    predictions: Path,
    people: Path,
    metric: str,
    synthetic: bool,
) -> None:
    """`people` is empty unless the label belongs to the person."""
    table = pd.read_parquet(manifest)
    notes = [note for path in [*probabilities, manifest] for note in parquet.about(path)["notes"]]

    def predict(by_person: bool) -> pd.DataFrame:
        frames = [f for path in probabilities for f in _systems(table, path, metric, by_person)]
        if not frames:
            raise InputError("\n".join(["No converter is left; add none to converters.", *notes]))
        return pd.concat(frames).assign(synthetic=synthetic).astype({"target": "str"})

    labels, recordings = sorted(set(table.label)), predict(by_person=False)
    parquet.write(predictions, recordings, labels=labels, notes=notes)
    persons = (
        predict(by_person=True) if personal(recordings) else recordings[:0].drop(columns="file")
    )
    parquet.write(people, persons, labels=labels)


def _systems(
    table: pd.DataFrame, path: Path, metric: str, by_person: bool
) -> Iterator[pd.DataFrame]:
    about = parquet.about(path)
    labels = about["labels"]
    for fold, fits in pd.read_parquet(path).groupby("fold", sort=False):
        cases = table[table.fold == fold]
        blocks = np.stack(fits.probabilities.tolist()).reshape(-1, len(cases), len(labels))
        if by_person:
            cases, blocks = of_people(cases, blocks)
        voices = fits.voice[~fits.pooled].unique()
        yield from rows(
            cases, blocks, voices, labels, metric, about["converter"], about["enrolled"]
        )
