"""Which classifiers a converter has, and the tables of how they did."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from voicevote import parquet, splits, tensors
from voicevote.classifiers.base import Array, Mask, Parameters
from voicevote.converters import CONVERTERS
from voicevote.digests import digest
from voicevote.evaluation import selection, voting
from voicevote.store import Row, Shelf

COLUMNS = ["utterance", "fold", "voice", "pooled", "probabilities"]


class Fit(NamedTuple):
    key: str  # digests its speech, speakers, labels and folds
    fold: str
    voices: list[str]
    targets: list[str]  # each voice's speaker, or "" if it has none

    @property
    def pooled(self) -> bool:
        return len(self.voices) > 1


class Outcome(NamedTuple):
    tested: Array  # the fold's recordings x labels
    held_out: Array  # all recordings x labels; NaN but for those that were validated on
    parameters: Parameters
    c: float = np.nan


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


def done(fit: Fit, table: pd.DataFrame, shelf: Shelf) -> bool:
    """Whether all that `record` keeps of it is in the store."""
    tested = (table.fold == fit.fold).any()
    return fit.key in shelf and bool(tested or parameters(shelf.folder, fit.key).exists())


def record(fit: Fit, outcome: Outcome, shelf: Shelf) -> Row:
    """The fit's row for its shelf. With nobody to test on, it is for a model, and is kept whole."""
    if not len(outcome.tested):
        tensors.write(parameters(shelf.folder, fit.key), outcome.parameters)
    return {
        "key": fit.key,
        "probabilities": outcome.tested.ravel(),
        "held_out": outcome.held_out.astype(np.float32).ravel(),
        "c": outcome.c,
    }


def parameters(shelf: Path, key: str) -> Path:
    return shelf / f"{key}.safetensors"


def write(
    probabilities: Path,
    validation: Path,
    table: pd.DataFrame,
    voices: Path,
    fits: Sequence[Fit],
    shelf: Shelf,
    converter: str,
) -> None:
    """`probabilities` has a row per test recording and fit, in the order of `labels`.

    `validation` has a row per fold and method.
    """
    labels = sorted(set(table.label))
    about = {
        "converter": converter,
        "enrolled": CONVERTERS[converter].enrolled,
        "labels": labels,
        "notes": parquet.about(voices)["notes"],
        "shelf": shelf.folder.name,
    }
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
    parquet.write(probabilities, pd.DataFrame(rows, columns=COLUMNS), **about)
    tried = pd.DataFrame(_trials(table, fits, shelf), columns=selection.TRIALS)
    parquet.write(validation, tried, **about)


def _trials(table: pd.DataFrame, fits: Sequence[Fit], shelf: Shelf) -> Iterator[dict[str, Any]]:
    labels, truth = np.unique(table.label.to_numpy(str), return_inverse=True)
    for fold in dict.fromkeys(fit.fold for fit in fits):
        own = [fit.key for fit in fits if fit.fold == fold]
        rows = {row["key"]: row for row in shelf.read(own, ["held_out", "c"])}
        blocks = np.array([rows[key]["held_out"].reshape(-1, len(labels)) for key in own])
        for trial in selection.trials(blocks, truth):
            members = own[-1:] if trial["method"] == voting.POOLED else own[:-1]
            c = np.median([rows[key]["c"] for key in members])
            yield {"fold": fold, "fits": members, "c": c, **trial}
