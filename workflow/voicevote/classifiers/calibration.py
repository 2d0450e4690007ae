"""Turn scores into probabilities with one temperature and an offset per class."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from voicevote.classifiers.base import Array, Labels, Mask

# Standard deviations of the priors, which keep a few validation rows from giving extreme values.
LOG_SHARPNESS_PRIOR = 2.0
OFFSET_PRIOR = 1.0


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    offsets: Array

    def __call__(self, scores: Array) -> Array:
        return np.asarray(
            softmax(self.sharpness * scores.astype(np.float64) + self.offsets, axis=1)
        )


def calibrate(scores: Array, labels: Labels, known: Mask) -> Calibration:
    """Fit to held-out scores (rows x classes), with every class counting the same.

    `known` marks the classes that each row's scorer was trained on. A class that is unknown or has
    no held-out row says nothing about the others, and keeps an offset of 0.
    """
    classes = scores.shape[1]
    usable = known[np.arange(len(labels)), labels]
    scores, labels = scores[usable].astype(np.float64), labels[usable]
    counts = np.bincount(labels, minlength=classes)
    rivals = known[usable] & (counts > 0)
    weights = len(labels) / (np.count_nonzero(counts) * counts[labels, None])
    # Platt's smoothing: n rows that are all right show an error rate of about 1 / (n + 2), not 0.
    doubt = rivals / (len(labels) + 2) / max(classes - 1, 1)
    targets = doubt + np.eye(classes)[labels] * (1 - doubt.sum(axis=1, keepdims=True))
    precision = np.array([LOG_SHARPNESS_PRIOR, *[OFFSET_PRIOR] * classes]) ** -2.0

    def loss(parameters: Array) -> tuple[float, Array]:
        scaled = np.exp(parameters[0]) * scores
        log_p = log_softmax(np.where(rivals, scaled + parameters[1:], -np.inf), axis=1)
        slope = weights * (np.exp(log_p) - targets)
        value = precision @ parameters**2 / 2 - (weights * targets)[rivals] @ log_p[rivals]
        return value, precision * parameters + [(slope * scaled).sum(), *slope.sum(axis=0)]

    best = minimize(loss, np.zeros(classes + 1), jac=True, method="BFGS").x
    return Calibration(float(np.exp(best[0])), best[1:])
