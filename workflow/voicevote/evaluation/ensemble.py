"""Why a vote helps or fails: the diagnostics of the paper's theory."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from voicevote.evaluation import metrics, voting
from voicevote.evaluation.metrics import Array
from voicevote.evaluation.trial import ABSENT, System, Trial

SUBSETS = 4
SMALLEST = 1e-12  # probability, which keeps a divergence finite

DIAGNOSTICS = [
    *("converter", "method", "enrolled", "voices", "single_error", "vote_error", "eir"),
    *("wrong_share", "disagreement", "bound", "competent", "shortfall"),
]
CURVE = ["converter", "method", "enrolled", "voices", "subset", "metric", "value"]
PAIRS = ["converter", "enrolled", "fold", "voice", "other", "distance", "kl"]


def diagnostics(trial: Trial) -> pd.DataFrame:
    """A row per converter and vote."""
    cases, classes = np.arange(len(trial.truth)), len(trial.labels.names)
    rows = []
    for singles in _ensembles(trial):
        present = (singles.predicted != ABSENT)[..., None]
        hard = voting.ballots(singles.probabilities).mean(axis=0, where=present)
        soft = singles.probabilities.mean(axis=0, where=present)
        single_error = 1 - hard[cases, trial.truth].mean()
        for method, shares in (("hard_vote", hard), ("soft_vote", soft)):
            wrong = 1 - shares[cases, trial.truth]
            error = np.mean(trial.find(singles.converter, method).predicted[0] != trial.truth)
            disagreement = 1 - np.square(shares).sum(axis=1).mean()
            gap = shortfall(wrong)
            rows.append(
                (
                    *(singles.converter, method, singles.marks["enrolled"], len(present)),
                    *(single_error, error, 1 - error / single_error if single_error else np.nan),
                    *(wrong.mean(), disagreement),
                    4 * (classes - 1) / classes * (wrong.mean() - disagreement / 2),
                    *(gap == 0, gap),
                )
            )
    return pd.DataFrame(rows, columns=DIAGNOSTICS)


def shortfall(wrong: Array) -> float:
    """The most by which P(1/2 <= W <= 1 - t) exceeds P(t <= W < 1/2), for t from 0 to 1/2.

    W is a case's share of votes on wrong labels. An ensemble is competent if this is 0.
    """
    near, lost = np.round(np.minimum(wrong, 1 - wrong), 12), np.round(wrong, 12) >= 0.5
    steps = np.unique([*near, 0.5])  # both sides are constant up to each of these

    def beyond(values: Array) -> Array:
        return (len(values) - np.searchsorted(np.sort(values), steps)) / len(wrong)

    return float((beyond(near[lost]) - beyond(near[~lost])).max())


def curve(trial: Trial, name: str) -> pd.DataFrame:
    """Each vote's score among random subsets of each size. A fold with too few voices uses all."""
    shape = (1, len(trial.labels.names))
    rows = []
    for singles in _ensembles(trial):
        rng = np.random.default_rng(trial.seed)
        folds = [
            (trial.truth[mask], singles.probabilities[: len(singles.targets[fold]), mask])
            for fold, mask in trial.folds()
        ]
        for size in range(1, len(singles.predicted) + 1):
            # Each subset is a stretch of one shuffle, so that together they use the voices evenly.
            orders = [rng.permutation(len(voices)) for _, voices in folds]
            for subset in range(SUBSETS):
                counts: dict[str, Any] = {}
                for (truth, voices), order in zip(folds, orders, strict=True):
                    chosen = np.sort(np.roll(order, subset * len(order) // SUBSETS)[:size])
                    for vote in voting.votes(voices[chosen]):
                        new = metrics.tally(truth, vote.predicted, np.zeros_like(truth), shape)
                        counts[vote.method] = counts.get(vote.method, 0) + new[0]
                rows += [
                    (
                        singles.converter,
                        method,
                        singles.marks["enrolled"],
                        size,
                        subset,
                        name,
                        score,
                    )
                    for method, total in counts.items()
                    for score in [float(metrics.score(name.removeprefix(metrics.PERSON), total))]
                ]
    return pd.DataFrame(rows, columns=CURVE)


def distortion(trial: Trial, centres: Mapping[str, Mapping[str, Array]]) -> pd.DataFrame:
    """For each fold's pairs of voices: how far apart they lie, and how their classifiers differ.

    `centres` has each converter's voices' mean features. `kl` is the mean KL(other || voice).
    """
    rows = []
    for singles in _ensembles(trial):
        centre = centres[singles.converter]
        for fold, mask in trial.folds():
            voices = dict(
                zip(
                    singles.targets[fold],
                    singles.probabilities[:, mask].clip(SMALLEST),
                    strict=False,
                )
            )
            rows += [
                (
                    *(singles.converter, singles.marks["enrolled"], fold, voice, other),
                    float(np.linalg.norm(centre[other] - centre[voice])),
                    rel_entr(voices[other], voices[voice]).sum(axis=1).mean(),
                )
                for voice, other in permutations(voices, 2)
            ]
    table = pd.DataFrame(rows, columns=PAIRS)
    fits = {converter: power_law(pairs) for converter, pairs in table.groupby("converter")}
    kappas = pd.DataFrame.from_dict(fits, "index", float, ["kappa1", "kappa2"])
    return table.join(kappas, on="converter")


def power_law(pairs: pd.DataFrame) -> tuple[float, float]:
    """k2 by least squares on the logarithms, and the largest k1 with kl >= k1 * distance^k2."""
    x, y = np.log(pairs.query("distance > 0 and kl > 0")[["distance", "kl"]].to_numpy(float)).T
    if len(np.unique(x)) < 3:
        return np.nan, np.nan
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1)
    return float(np.exp((y - slope * x).min())), float(slope)


def _ensembles(trial: Trial) -> Iterator[System]:
    return (s for s in trial.systems if s.method == "single_mean" and len(s.predicted) > 1)
