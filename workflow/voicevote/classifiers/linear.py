"""One-against-the-rest linear classifiers on the kernel x.y / d + 1.

Each minimises |w|^2 / 2 + c * sum_i weight_i * loss(margin_i). The SVM's loss is the squared hinge,
max(0, 1 - margin)^2, as in scikit-learn's LinearSVC; ridge's is (1 - margin)^2.

They are solved by ADMM (Boyd et al. 2011), whose costly step is one fixed linear map that does not
depend on labels or weights. So all classes of all fits share it, and advance by one matrix product.
Where that map is too large, ridge is solved by conjugate gradients instead.
"""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import inv

from voicevote.classifiers import conjugate
from voicevote.classifiers.base import Array, Labels, Parameters
from voicevote.classifiers.design import backward, forward

RELAXATION = 1.8
TOLERANCE = 1e-3  # of the largest score
MOST_STEPS = 3000
SINGLE_PRECISION = 1e4
LARGEST_GRAM = 6000  # its side, for ridge

log = logging.getLogger(__name__)


def _fit(
    features: Array,
    labels: Labels,
    weights: Array,
    settings: Mapping[str, Any],
    seed: int,
    hinge: bool,
) -> list[Parameters]:
    classes = labels.max() + 1
    signs = np.tile(np.where(labels[:, None] == np.arange(classes), 1, -1), len(weights)).astype(
        np.float32
    )
    costs = np.repeat(2 * settings["c"] * weights.T, classes, axis=1).astype(np.float32)
    if not hinge and min(features.shape) > LARGEST_GRAM:
        coefficients, converged = conjugate.solve(features, signs, costs, MOST_STEPS)
    else:
        # ADMM's step size sets how fast the solution is reached, not which.
        typical = np.exp(np.log(settings["c"]).mean()) * weights[weights > 0].mean()
        rho = float((0.13 if hinge else 0.7) * np.sqrt(typical))
        coefficients, converged = _admm(features, signs, costs, rho, hinge)
    if not converged:
        log.warning("The classifier has not quite converged; a smaller classifier.c would help.")
    return [{"coefficients": part} for part in np.hsplit(coefficients, len(weights))]


def _admm(
    features: Array, signs: Array, costs: Array, rho: float, hinge: bool
) -> tuple[Array, bool]:
    solve, smooth = _ridge_maps(features, rho)
    pull = costs / (costs + rho)

    wanted, debt = signs * (costs > 0), np.zeros_like(signs)
    for _ in range(MOST_STEPS):
        scores = smooth(wanted - debt)
        point = RELAXATION * scores + (1 - RELAXATION) * wanted + debt
        shortfall = 1 - signs * point
        debt = -signs * pull * (np.maximum(shortfall, 0) if hinge else shortfall)
        previous, wanted = wanted, point - debt
        error = max(np.abs(scores - wanted).max(), np.abs(wanted - previous).max())
        if error <= TOLERANCE * np.abs(scores).max(initial=TOLERANCE):
            return solve(wanted - debt), True
    return solve(wanted - debt), False


svm = partial(_fit, hinge=True)
ridge = partial(_fit, hinge=False)


def score(parameters: Parameters, features: Array) -> Array:
    return forward(features, parameters["coefficients"])


def _ridge_maps(
    features: Array, rho: float
) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
    """Ridge regression with penalty 1 / rho, as maps from targets to coefficients and to fits.

    It inverts the smaller of the two Gram matrices, so large corpora cost time in proportion.
    """
    rows, width = features.shape
    wide = rows <= width
    gram = features @ features.T if wide else features.T @ features
    gram /= width
    if wide:
        gram += 1
    else:
        gram = np.pad(gram, (0, 1))
        gram[-1] = gram[:, -1] = backward(features, np.ones((rows, 1), np.float32))[:, 0]
    if rho * gram.trace() > SINGLE_PRECISION:  # the product bounds the condition number
        gram = gram.astype(np.float64)
    gram[np.diag_indices_from(gram)] += 1 / rho
    inverse = inv(gram, overwrite_a=True, assume_a="pos").astype(np.float32, copy=False)
    if wide:
        return lambda y: backward(features, inverse @ y), lambda y: y - inverse @ y / rho

    def solve(targets: Array) -> Array:
        return np.asarray(inverse @ backward(features, targets))

    return solve, lambda y: forward(features, solve(y))
