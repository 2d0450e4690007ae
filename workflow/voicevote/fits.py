"""Which classifiers a converter has, and the table of their test probabilities."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from voicevote import converters, parquet, splits
from voicevote.classifiers.base import Mask
from voicevote.digests import digest
from voicevote.store import Shelf

COLUMNS = ["utterance", "fold", "voice", "pooled", "probabilities"]


class Fit(NamedTuple):
    key: str  # digests its speech, speakers, labels and folds
    fold: str
    voices: list[str]
    targets: list[str]  # each voice's speaker, or "" if it has none

    @property
    def pooled(self) -> bool:
        return len(self.voices) > 1


def plan(table: pd.DataFrame, voices: Path, index: Path) -> list[Fit]:
    """Each fold's fits: one per voice, then one on all of them if there are several."""
    corpus = digest(*(table[name].tolist() for name in ("speaker", "label", "fold")))
    speech = {voice: digest(own) for voice, own in keys(index).items()}
    fits = []
    for fold, chosen in pd.read_parquet(voices).groupby("fold", sort=False):
        singles = [chosen.iloc[[position]] for position in range(len(chosen))]
        for members in [*singles, chosen] if len(singles) > 1 else singles:
            names, targets = members.voice.tolist(), members.speaker.tolist()
            key = digest(corpus, fold, [speech[name] for name in names], targets)
            fits.append(Fit(key, str(fold), names, targets))
    return fits


def keys(index: Path) -> dict[str, list[str]]:
    """Each voice's keys of conversions or features, in the manifest's order; "" if it has none."""
    by_voice = pd.read_parquet(index).groupby("voice")
    return {str(voice): rows.key.fillna("").tolist() for voice, rows in by_voice}


def parts(table: pd.DataFrame, fold: str) -> tuple[Mask, Mask, Mask]:
    """The training, validation and test recordings. Only a fixed split can have the second."""
    test = (table.fold == fold).to_numpy()
    training = ~table.fold.isin(splits.untrained(fold)).to_numpy()
    return training, ~training & ~test, test


def write(
    path: Path, table: pd.DataFrame, voices: Path, fits: Sequence[Fit], shelf: Shelf, converter: str
) -> None:
    """A row per test recording and fit, with probabilities in the order of `labels`."""
    labels = sorted(set(table.label))
    stored = {
        row["key"]: row["probabilities"].reshape(-1, len(labels))
        for row in shelf.read((fit.key for fit in fits), ["probabilities"])
    }
    rows = [
        (utterance, fit.fold, None if fit.pooled else fit.voices[0], fit.pooled, p)
        for fit in fits
        for utterance, p in zip(
            table.utterance[table.fold == fit.fold], stored[fit.key], strict=True
        )
    ]
    parquet.write(
        path,
        pd.DataFrame(rows, columns=COLUMNS),
        converter=converter,
        enrolled=converters.find(converter).enrolled,
        labels=labels,
        notes=parquet.about(voices)["notes"],
    )
