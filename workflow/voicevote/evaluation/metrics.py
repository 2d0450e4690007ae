"""Scores from counts that add up, so that any set of speakers can be scored at once.

Counts have the shape ... x kinds x classes, with the kinds named below.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voicevote.labels import Labels

Array = NDArray[np.floating]
Codes = NDArray[np.integer]

# ABOVE sums, over a class's cases, the share of the other cases that each outranks. BELOW sums,
# over the other cases, the share of the class's that outrank each. The last two are errors on the
# labels' scale.
HITS, TRUE, SAID, ABOVE, BELOW, DISTANCE, SQUARE = range(7)
PERSON = "person_"  # starts the name of a metric that counts people and not recordings


class Metric(NamedTuple):
    score: Callable[[Array], Array]  # NaN where it is not defined
    lowest: float = 0.0
    highest: float = 1.0
    classes: slice | list[int] = slice(None)  # whose speakers it rests on
    gain: float = 1.0  # by which a bootstrap draw's departure from the score is multiplied


def tally(truth: Codes, predicted: Codes, groups: Codes, shape: tuple[int, int]) -> Array:
    """Each group's counts of the first three kinds, which are all that `score` needs."""
    true, said = ((groups * shape[1] + codes).ravel() for codes in (truth, predicted))
    cells = (true[true == said], true, said)
    counts = [np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape) for cell in cells]
    return np.stack(counts, axis=1, dtype=float)


def tally_all(
    truth: Codes, predicted: Codes, probabilities: Array, groups: Codes, size: int, labels: Labels
) -> Array:
    """Each of `size` groups' counts of all kinds."""
    classes = len(labels.names)
    values = np.array(labels.values or np.zeros(classes))
    errors = np.abs(values[truth] - values[predicted])[:, None]
    own = truth[:, None] == np.arange(classes)
    places = np.column_stack([_placements(probabilities[:, k], own[:, k]) for k in range(classes)])
    sums = np.zeros((size, 4, classes))
    np.add.at(
        sums, groups, np.stack([places * own, places * ~own, errors * own, errors**2 * own], 1)
    )
    return np.concatenate([tally(truth, predicted, groups, (size, classes)), sums], axis=1)


def _placements(scores: Array, own: NDArray[np.bool_]) -> Array:
    """For each case, the share of its pairs with the other side that are in order. Ties: half."""
    places = np.zeros(len(scores))
    for side, signed in ((own, scores), (~own, -scores)):
        others = np.sort(signed[~side])
        below = [np.searchsorted(others, signed[side], edge) for edge in ("left", "right")]
        places[side] = (below[0] + below[1]) / (2 * max(len(others), 1))
    return places


def score(metric: str, counts: Array) -> Array:
    return BASIC[metric](counts)


def applicable(labels: Labels) -> dict[str, Metric]:
    """The metrics that these labels allow."""
    found = {name: Metric(function) for name, function in BASIC.items()}
    found["auc"] = Metric(lambda counts: _mean(_auc(counts)), gain=2)
    if labels.positive is not None:
        positive = of_class(labels, labels.positive)
        found |= {name: positive[name] for name in ("sensitivity", "specificity")}
    if labels.values:
        values = np.array(labels.values)
        found["mae"] = Metric(_mae, highest=float(np.ptp(values)))
        found["kappa"] = Metric(partial(_kappa, np.subtract.outer(values, values) ** 2), lowest=-1)
    return found


def of_class(labels: Labels, k: int) -> dict[str, Metric]:
    """One class against the rest."""

    def specificity(counts: Array) -> Array:
        own = counts[..., k]
        return 1 - _ratio(own[..., SAID] - own[..., HITS], _total(counts, TRUE) - own[..., TRUE])

    rest = [other for other in range(len(labels.names)) if other != k]
    return {
        "sensitivity": Metric(lambda counts: _recall(counts[..., [k]])[..., 0], classes=[k]),
        "specificity": Metric(specificity, classes=rest),
    }


def _ratio(part: Array, whole: Array | Codes) -> Array:
    ratios: Array = np.full(np.shape(part), np.nan)
    np.divide(part, whole, out=ratios, where=whole > 0)
    return ratios


def _mean(scores: Array) -> Array:
    """Over the classes that have a score."""
    return _ratio(np.nansum(scores, axis=-1), np.isfinite(scores).sum(axis=-1))


def _total(counts: Array, kind: int) -> Array:
    return np.asarray(counts[..., kind, :].sum(axis=-1))


def _others(counts: Array) -> Array:
    return _total(counts, TRUE)[..., None] - counts[..., TRUE, :]


def _recall(counts: Array) -> Array:
    return _ratio(counts[..., HITS, :], counts[..., TRUE, :])


def _precision(counts: Array) -> Array:
    """As in scikit-learn, a class that occurs but is never predicted has 0."""
    said = counts[..., SAID, :]
    return _ratio(counts[..., HITS, :], np.where(said > 0, said, counts[..., TRUE, :]))


def _f1(counts: Array) -> Array:
    return _ratio(2 * counts[..., HITS, :], counts[..., TRUE, :] + counts[..., SAID, :])


def _auc(counts: Array) -> Array:
    """Each side's mean placement is the AUC, exactly, in the counts as they were tallied.

    In a bootstrap draw each of the two holds only its own side's variation, so their mean moves
    half as far as the AUC would, to first order. That spares sorting the cases for every draw.
    """
    above = _ratio(counts[..., ABOVE, :], counts[..., TRUE, :])
    return (above + _ratio(counts[..., BELOW, :], _others(counts))) / 2


def _mae(counts: Array) -> Array:
    return _ratio(_total(counts, DISTANCE), _total(counts, TRUE))


def _kappa(squares: Array, counts: Array) -> Array:
    """Cohen's, with quadratic weights."""
    chance = ((counts[..., TRUE, :] @ squares) * counts[..., SAID, :]).sum(axis=-1)
    return 1 - _ratio(_total(counts, SQUARE) * _total(counts, TRUE), chance)


BASIC: dict[str, Callable[[Array], Array]] = {
    "accuracy": lambda counts: _ratio(_total(counts, HITS), _total(counts, TRUE)),
    "uar": lambda counts: _mean(_recall(counts)),
    "macro_f1": lambda counts: _mean(_f1(counts)),
    "macro_precision": lambda counts: _mean(_precision(counts)),
}
