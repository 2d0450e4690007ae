"""Uncertainty over speakers, who are the independent units; their recordings are not."""

import numpy as np
from scipy.special import stdtr, stdtrit

from voicevote.evaluation.metrics import Array

DRAWS = 4000
LEVEL = 0.95


def resamples(speakers: int, seed: int) -> Array:
    """How often each bootstrap draw holds each speaker (draws x speakers)."""
    rng = np.random.default_rng(seed)
    return rng.multinomial(speakers, np.full(speakers, 1 / speakers), DRAWS).astype(float)


def interval(scores: Array, speakers: int, lowest: float = 0.0) -> tuple[float, float]:
    """From the observed score followed by the draws' scores, all between `lowest` and 1.

    Percentiles follow a skew but are too narrow for few speakers, so each end is moved out to
    Student's t interval where that lies further.
    """
    if speakers < 2:
        return np.nan, np.nan
    tail = (1 + LEVEL) / 2
    low, high = np.quantile(scores[1:], [1 - tail, tail])
    reach = stdtrit(speakers - 1, tail) * _standard_error(scores, speakers)
    return max(min(low, scores[0] - reach), lowest), min(max(high, scores[0] + reach), 1.0)


def p_value(differences: Array, speakers: int) -> float:
    """Two-sided, by Student's t, from the observed difference followed by the draws' differences.

    It is never below the chance that all speakers lean the same way, however alike they are.
    """
    if speakers < 2:
        return np.nan
    t = abs(differences[0]) / max(_standard_error(differences, speakers), 1e-9)
    return float(max(2 * stdtr(speakers - 1, -t), 0.5 ** (speakers - 1)))


def _standard_error(scores: Array, speakers: int) -> float:
    return float(scores[1:].std() * np.sqrt(speakers / (speakers - 1)))


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
