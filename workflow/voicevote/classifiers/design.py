"""The linear classifiers' design matrix: the features over the root of their width, beside a column
of ones. It would be as large as they are, and so only its products are formed."""

import numpy as np

from voicevote.classifiers.base import Array


def forward(features: Array, coefficients: Array) -> Array:
    return np.asarray(features @ coefficients[:-1] * features.shape[1] ** -0.5 + coefficients[-1])


def backward(features: Array, targets: Array) -> Array:
    return np.vstack([features.T @ targets * features.shape[1] ** -0.5, targets.sum(axis=0)])
