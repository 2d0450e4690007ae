"""One-against-the-rest linear classifiers on the kernel x.y / d + 1.

Each minimises |w|^2 / 2 + c * sum_i weight_i * loss(margin_i). The SVM's loss is the squared hinge,
max(0, 1 - margin)^2, as in scikit-learn's LinearSVC; ridge's is (1 - margin)^2.

They are solved by ADMM (Boyd et al. 2011), whose costly step is one fixed linear map that does not
depend on labels or weights. So all classes of all fits share it, and advance by one matrix product.
"""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import inv

from voicevote.classifiers.base import Array, Labels, Parameters

RELAXATION = 1.8
TOLERANCE = 1e-3  # of the largest score
MOST_STEPS = 3000
SINGLE_PRECISION = 5e3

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
    # ADMM's step size sets how fast the solution is reached, not which.
    typical = np.exp(np.log(settings["c"]).mean())
    rho = float((0.13 if hinge else 0.7) * np.sqrt(typical) * weights[weights > 0].mean())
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
        if error <= TOLERANCE * max(np.abs(scores).max(), TOLERANCE):
            break
    else:
        log.warning("The classifier has not quite converged; a smaller classifier.c would help.")
    return [{"coefficients": part} for part in np.hsplit(solve(wanted - debt), len(weights))]


svm = partial(_fit, hinge=True)
ridge = partial(_fit, hinge=False)


def score(parameters: Parameters, features: Array) -> Array:
    return _forward(features, parameters["coefficients"])


# The design matrix is the features over the root of their width, beside a column of ones. It would
# be as large as they are, and so only its products are formed.
def _forward(features: Array, coefficients: Array) -> Array:
    return np.asarray(features @ coefficients[:-1] * features.shape[1] ** -0.5 + coefficients[-1])


def _backward(features: Array, targets: Array) -> Array:
    return np.vstack([features.T @ targets * features.shape[1] ** -0.5, targets.sum(axis=0)])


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
        gram[-1] = gram[:, -1] = _backward(features, np.ones((rows, 1), np.float32))[:, 0]
    if rho * gram.trace() > SINGLE_PRECISION:  # the product bounds the condition number
        gram = gram.astype(np.float64)
    gram[np.diag_indices_from(gram)] += 1 / rho
    inverse = inv(gram, overwrite_a=True, assume_a="pos").astype(np.float32, copy=False)
    if wide:
        return lambda y: _backward(features, inverse @ y), lambda y: y - inverse @ y / rho

    def solve(targets: Array) -> Array:
        return np.asarray(inverse @ _backward(features, targets))

    return solve, lambda y: _forward(features, solve(y))
