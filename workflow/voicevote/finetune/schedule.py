"""NewBob: the learning rates fall after each epoch that did not improve on the one before."""

from collections.abc import Sequence
from itertools import pairwise

FACTOR = 0.9
LEAST_GAIN = 0.0025  # as a share of the previous error rate


def decay(accuracies: Sequence[float]) -> float:
    """What the first rates are multiplied by, after epochs with these validation accuracies."""
    stalls = sum(
        before == 1 or after - before < LEAST_GAIN * (1 - before)
        for before, after in pairwise(accuracies)
    )
    return FACTOR**stalls
