"""Choose a converter and method in each fold, by how they did on its held-out training speakers.

The measure is the log loss, which is far steadier than a score that only counts hits.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from voicevote import parquet
from voicevote.classifiers import calibration
from voicevote.classifiers.base import Array, Labels
from voicevote.evaluation import AUTO, AUTO_ENROLLED, BASELINE, voting
from voicevote.evaluation.metrics import Codes

TRIALS = ["fold", "method", "sharpness", "fits", "c", "losses", "hits"]
CHOICES = ["fold", "converter", "method", "enrolled", "loss", "uar", "sharpness", "c"]


def calibrated(method: str, probabilities: Array, sharpness: float) -> Array:
    """A vote's shares or mean probabilities, made into probabilities that can be believed."""
    return np.asarray(softmax(sharpness * _scores(method, probabilities), axis=1))


def trials(blocks: Array, truth: Labels) -> Iterator[dict[str, Any]]:
    """Each method's loss and hit for every recording, or NaN for one that was not held out.

    `blocks` is classifiers x recordings x classes: one for each voice, and the pooled one last.
    """

    def trial(method: str, rows: Any, probabilities: Array, predicted: Codes) -> dict[str, Any]:
        own, sharpness = truth[rows], 1.0  # a single classifier is calibrated already
        if method != voting.POOLED:
            sharpness = calibration.sharpness(_scores(method, probabilities), own)
        true = calibrated(method, probabilities, sharpness)[np.arange(len(own)), own]
        losses, hits = np.full((2, len(truth)), np.nan, np.float32)
        losses[rows], hits[rows] = -calibration.logarithm(true), predicted == own
        return {"method": method, "sharpness": sharpness, "losses": losses, "hits": hits}

    held = ~np.isnan(blocks[..., 0])
    pooled = blocks[-1, held[-1]]
    yield trial(voting.POOLED, held[-1], pooled, pooled.argmax(axis=1))
    if len(blocks) > 1:
        rows = held[:-1].any(axis=0)
        singles = blocks[:-1, rows]
        # A voice that was not tried on a recording goes along with the others.
        singles = np.where(np.isnan(singles), np.nanmean(singles, axis=0), singles)
        for vote in voting.votes(singles):
            yield trial(vote.method, rows, vote.probabilities, vote.predicted)


def choose(manifest: pd.DataFrame, validation: Sequence[Path]) -> pd.DataFrame:
    """A row per fold and system, with whether each of the two selectors takes it."""
    frames = [
        pd.read_parquet(path).assign(converter=about["converter"], enrolled=about["enrolled"])
        for path in validation
        for about in [parquet.about(path)]
    ]
    # A tie goes to the system that comes first.
    table = pd.concat(frames).sort_values("converter", key=lambda c: c != BASELINE, kind="stable")
    table = table.reset_index(drop=True).assign(loss=np.nan, uar=np.nan)
    truth = pd.factorize(manifest.label)[0]
    for _, systems in table.groupby("fold"):
        held = ~np.isnan(np.stack(systems.losses.tolist()))
        # Systems are compared on the same recordings. Fine-tuned ones may have none in common.
        shared = held.all(axis=0)
        for system, own in zip(systems.itertuples(), held, strict=True):
            rows = shared if shared.any() else own
            table.loc[system.Index, ["loss", "uar"]] = [
                calibration.balanced_mean(values[rows], truth[rows])
                for values in (system.losses, system.hits)
            ]
    table[AUTO] = table.index.isin(best(table[~table.enrolled]))
    table[AUTO_ENROLLED] = table.index.isin(best(table)) & table.enrolled.any()
    return table[[*CHOICES, "fits", AUTO, AUTO_ENROLLED]].astype({"converter": "str"})


def best(systems: pd.DataFrame) -> pd.Series:
    """The index of each fold's choice among these rows."""
    return systems.loss.fillna(np.inf).groupby(systems.fold).idxmin()


def _scores(method: str, probabilities: Array) -> Array:
    return probabilities if method == "hard_vote" else calibration.logarithm(probabilities)
