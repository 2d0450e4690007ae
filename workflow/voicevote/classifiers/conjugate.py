"""Ridge regression on many rows of many dimensions, in time and memory that grow as their product.

It is solved by conjugate gradients. The preconditioner flattens the covariance's largest
directions, as a randomised Nyström approximation finds them.
"""

import numpy as np
from scipy.linalg import eigh, qr

from voicevote.classifiers.base import Array
from voicevote.classifiers.design import backward, forward

DIRECTIONS = 512
SAMPLE = 6000  # rows to find them in
TOLERANCE = 3e-4  # of the largest score, for the last step
TINY = np.finfo(np.float32).tiny


def solve(features: Array, targets: Array, costs: Array, steps: int) -> tuple[Array, bool]:
    """For each column, the w that minimises |w|^2 + sum_i cost_i (target_i - score_i)^2.

    Also returns whether so many steps were enough.
    """
    variances, directions = _principal(features)
    curvature = 1 + variances[:, None] * costs.sum(axis=0)
    excess = 1 - curvature[0] / curvature

    residual = backward(features, costs * targets)
    coefficients, search = np.zeros_like(residual), np.zeros_like(residual)
    scores, size = np.zeros_like(costs), np.ones(costs.shape[1], np.float32)
    for _ in range(steps):
        flattened = residual - directions @ (excess * (directions.T @ residual))
        previous, size = size, (residual * flattened).sum(axis=0)
        search = flattened + size / np.maximum(previous, TINY) * search
        change = forward(features, search)
        pull = search + backward(features, costs * change)
        length = size / np.maximum((search * pull).sum(axis=0), TINY)
        coefficients += length * search
        residual -= length * pull
        scores += length * change
        if (np.abs(length * change).max(axis=0) <= TOLERANCE * np.abs(scores).max(axis=0)).all():
            return coefficients, True
    return coefficients, False


def _principal(features: Array) -> tuple[Array, Array]:
    """The design's largest second moments, ascending, and their directions as columns."""
    rng = np.random.default_rng(0)  # it decides how fast the solution is reached, not which
    sample = features[np.sort(rng.permutation(len(features))[:SAMPLE])]
    mixtures = rng.standard_normal((len(sample), DIRECTIONS), np.float32)
    basis, _ = qr(backward(sample, mixtures), mode="economic")
    _, rows = _orthonormal(forward(sample, basis))
    squares, directions = _orthonormal(backward(sample, rows))
    return squares / len(sample), directions


def _orthonormal(matrix: Array) -> tuple[Array, Array]:
    """Its squared singular values and left singular vectors, but for those lost in rounding."""
    squares, right = eigh((matrix.T @ matrix).astype(np.float64))
    kept = squares > 1e-5 * squares[-1]
    right = (right[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
    return squares[kept].astype(np.float32), matrix @ right
