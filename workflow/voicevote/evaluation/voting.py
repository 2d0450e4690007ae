"""The five methods that make one answer out of a fold's classifiers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voicevote.evaluation import metrics
from voicevote.evaluation.metrics import Array, Codes

ORACLE, POOLED = "single_best", "pooled"
METHODS = ["single_mean", ORACLE, "hard_vote", "soft_vote", POOLED]


class Answer(NamedTuple):
    method: str
    voice: int | None  # which single voice, if it is one
    probabilities: Array
    predicted: Codes


def answers(singles: Array, pooled: Array, truth: Codes, metric: str) -> Iterator[Answer]:
    """`singles` is voices x recordings x classes. Only the oracle looks at `truth`."""
    choices = singles.argmax(axis=2)
    for voice, chosen in enumerate(choices):
        yield Answer("single_mean", voice, singles[voice], chosen)

    voices = np.arange(len(singles))[:, None]
    counts = metrics.tally(truth, choices, voices, (len(singles), singles.shape[2]))
    best = int(metrics.score(metric, counts).argmax())
    yield Answer(ORACLE, best, singles[best], choices[best])

    yield from usable(singles, pooled)


def usable(singles: Array, pooled: Array) -> Iterator[Answer]:
    yield from votes(singles)
    yield Answer(POOLED, None, pooled, pooled.argmax(axis=1))


def votes(singles: Array) -> Iterator[Answer]:
    mean = singles.mean(axis=0)
    shares = ballots(singles).mean(axis=0)
    winners = np.where(shares == shares.max(axis=1, keepdims=True), mean, -1).argmax(axis=1)
    # One voice has nothing to count, and keeps its own probabilities.
    yield Answer("hard_vote", None, shares if len(singles) > 1 else mean, winners)
    yield Answer("soft_vote", None, mean, mean.argmax(axis=1))


def ballots(probabilities: Array) -> Array:
    """1 for the likeliest class, and 0 for the others."""
    return np.asarray(np.eye(probabilities.shape[-1])[probabilities.argmax(axis=-1)])
