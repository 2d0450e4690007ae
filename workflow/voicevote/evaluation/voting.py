"""The five methods that make one answer out of a fold's classifiers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voicevote.evaluation import metrics
from voicevote.evaluation.metrics import Array, Codes

ORACLE = "single_best"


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

    mean = singles.mean(axis=0)
    votes = (choices[..., None] == np.arange(singles.shape[2])).sum(axis=0)
    winners = np.where(votes == votes.max(axis=1, keepdims=True), mean, -1).argmax(axis=1)
    # One voice has nothing to count, and keeps its own probabilities.
    yield Answer("hard_vote", None, votes / len(singles) if len(singles) > 1 else mean, winners)
    yield Answer("soft_vote", None, mean, mean.argmax(axis=1))
    yield Answer("pooled", None, pooled, pooled.argmax(axis=1))
