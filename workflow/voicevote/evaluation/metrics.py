"""Scores from counts that add up, so that any set of speakers can be scored at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Codes = NDArray[np.integer]


def tally(truth: Codes, predicted: Codes, groups: Codes, shape: tuple[int, int]) -> Array:
    """Counts (groups x 3 x classes) of hits, of true labels and of predictions."""
    true, said = ((groups * shape[1] + codes).ravel() for codes in (truth, predicted))
    cells = (true[true == said], true, said)
    counts = [np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape) for cell in cells]
    return np.stack(counts, axis=1, dtype=float)


def score(metric: str, counts: Array) -> Array:
    """The metric of counts (... x 3 x classes), with absent classes treated as in scikit-learn."""
    return METRICS[metric](counts[..., 0, :], counts[..., 1, :], counts[..., 2, :])


def _macro(part: Array, whole: Array, present: Array) -> Array:
    ratios = np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)
    return np.asarray(ratios.sum(axis=-1) / np.count_nonzero(present, axis=-1))


METRICS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "accuracy": lambda hits, true, said: hits.sum(axis=-1) / true.sum(axis=-1),
    "uar": lambda hits, true, said: _macro(hits, true, true),
    "macro_f1": lambda hits, true, said: _macro(2 * hits, true + said, true + said),
    "macro_precision": lambda hits, true, said: _macro(hits, said, true + said),
}
