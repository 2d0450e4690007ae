"""Combine the classifiers' probabilities into every system's predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import parquet
from voicevote.errors import InputError
from voicevote.evaluation import AUTO, SELECTED, SELECTORS, selection
from voicevote.evaluation.predictions import of_people, personal, rows


def run(
    manifest: Path,
    probabilities: Sequence[Path],
    validation: Sequence[Path],
    predictions: Path,
    people: Path,
    choices: Path,
    metric: str,
    synthetic: bool,
) -> None:
    """`people` is empty unless the label belongs to the person."""
    table = pd.read_parquet(manifest)
    labels = sorted(set(table.label))
    notes = [note for path in [*probabilities, manifest] for note in parquet.about(path)["notes"]]
    candidates = selection.choose(table, validation)
    if candidates.empty:
        raise InputError("\n".join(["No converter is left; add none to converters.", *notes]))

    def predict(by_person: bool) -> pd.DataFrame:
        systems = pd.concat(f for p in probabilities for f in _systems(table, p, metric, by_person))
        frames = [*_selected(systems, candidates, labels), systems]
        return pd.concat(frames).assign(synthetic=synthetic).astype({"target": "str"})

    recordings = predict(by_person=False)
    parquet.write(predictions, recordings, labels=labels, notes=notes)
    persons = (
        predict(by_person=True) if personal(recordings) else recordings[:0].drop(columns="file")
    )
    parquet.write(people, persons, labels=labels)
    parquet.write(choices, candidates.drop(columns="fits"))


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


def _selected(
    systems: pd.DataFrame, candidates: pd.DataFrame, labels: Sequence[str]
) -> Iterator[pd.DataFrame]:
    """Each fold's chosen system's rows again, under the selector's name."""
    groups, columns = systems.groupby(["fold", "converter", "method"]), [f"p_{n}" for n in labels]
    for selector in SELECTORS:
        for choice in candidates[candidates[selector]].itertuples():
            own = groups.get_group((choice.fold, choice.converter, choice.method))
            own = own.assign(converter=selector, method=SELECTED, enrolled=selector != AUTO)
            own[columns] = selection.calibrated(
                choice.method, own[columns].to_numpy(), choice.sharpness
            )
            yield own
