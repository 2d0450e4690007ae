"""Turn scores into probabilities, from the scores of speakers that were held out."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from voicevote.classifiers.base import Array, Labels, Mask

# Standard deviations of the priors, which keep a few validation rows from giving extreme values.
LOG_SHARPNESS_PRIOR = 2.0
OFFSET_PRIOR = 1.0
MIXING_PRIOR = 0.1
# Held-out scores can be wrong by chance, and must not be turned round for it.
MOST_MIXING = 0.5
SMALLEST = 1e-9  # probability, which keeps its logarithm finite


class Calibration(NamedTuple):
    """One class against the rest leaves the scores of similar classes entangled, so they mix."""

    matrix: Array  # classes x classes
    offsets: Array

    def __call__(self, scores: Array) -> Array:
        # Not a matrix product, whose rounding may depend on a row's place among the others.
        mixed = np.einsum("ij,jk->ik", _centred(scores), self.matrix)
        return np.asarray(softmax(mixed + self.offsets, axis=1))


def calibrate(scores: Array, labels: Labels, known: Mask, free: bool = True) -> Calibration:
    """Fit to held-out scores (rows x classes), with every class counting the same.

    `known` marks the classes that each row's scorer was trained on. A class that is unknown or has
    no held-out row says nothing about the others, and is only scaled. Unless it is `free`, so are
    all: that is one temperature, which changes no prediction.
    """
    classes = scores.shape[1]
    usable = known[np.arange(len(labels)), labels]
    scores, labels = _centred(scores[usable]), labels[usable]
    counts = np.bincount(labels, minlength=classes)
    rivals = known[usable] & (counts > 0)
    weights = len(labels) / (np.count_nonzero(counts) * counts[labels, None])
    identity = np.eye(classes)
    # Platt's smoothing: n rows that are all right show an error rate of about 1 / (n + 2), not 0.
    doubt = rivals / (len(labels) + 2) / max(classes - 1, 1)
    targets = doubt + identity[labels] * (1 - doubt.sum(axis=1, keepdims=True))
    mixed = np.outer(counts, counts) * (1 - identity) * free > 0
    priors = [LOG_SHARPNESS_PRIOR, *[OFFSET_PRIOR] * classes, *[MIXING_PRIOR] * classes**2]
    precision = np.array(priors) ** -2.0
    limits = np.array([np.inf, *[np.inf if free else 0] * classes, *MOST_MIXING * mixed.flat[:]])

    def unpack(parameters: Array) -> Calibration:
        mixing = parameters[1 + classes :].reshape(classes, classes)
        return Calibration(np.exp(parameters[0]) * (identity + mixing), parameters[1 : 1 + classes])

    def loss(parameters: Array) -> tuple[float, Array]:
        matrix, offsets = unpack(parameters)
        log_p = log_softmax(np.where(rivals, scores @ matrix + offsets, -np.inf), axis=1)
        slope = weights * (np.exp(log_p) - targets)
        value = precision @ parameters**2 / 2 - (weights * targets)[rivals] @ log_p[rivals]
        pull = scores.T @ slope
        gradient = [
            [(pull * matrix).sum()],
            slope.sum(axis=0),
            np.exp(parameters[0]) * pull.ravel(),
        ]
        return value, precision * parameters + np.concatenate(gradient)

    start = np.zeros(len(limits))
    return unpack(minimize(loss, start, jac=True, bounds=np.c_[-limits, limits]).x)


def sharpness(scores: Array, labels: Labels) -> float:
    """The factor that makes the softmax of these held-out scores calibrated."""
    return float(calibrate(scores, labels, np.ones(scores.shape, bool), free=False).matrix[0, 0])


def logarithm(probabilities: Array) -> Array:
    return np.asarray(np.log(probabilities.clip(SMALLEST)))


def log_loss(probabilities: Array, labels: Labels) -> float:
    """In nats, with every class counting the same."""
    return balanced_mean(-logarithm(probabilities[np.arange(len(labels)), labels]), labels)


def balanced_mean(values: Array | Mask, labels: Labels) -> float:
    """The mean of the classes' means, or NaN if there are no values."""
    weights = 1 / np.bincount(labels)[labels]
    return float(np.average(values, weights=weights)) if len(labels) else np.nan


def _centred(scores: Array) -> Array:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True, dtype=np.float64))
