"""Uncertainty over speakers, who are the independent units; their recordings are not."""

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from voicevote.evaluation.metrics import Array

DRAWS = 4000
LEVEL = 0.95


def resamples(speakers: int, seed: int) -> Array:
    """How often each bootstrap draw holds each speaker (draws x speakers)."""
    rng = np.random.default_rng(seed)
    return rng.multinomial(speakers, np.full(speakers, 1 / speakers), DRAWS).astype(float)


def interval(draws: Array, speakers: int) -> tuple[float, float]:
    """The expanded percentile interval: the plain one is too narrow for few speakers."""
    if speakers < 2:
        return np.nan, np.nan
    tail = ndtr(stdtrit(speakers - 1, (1 - LEVEL) / 2) * np.sqrt(speakers / (speakers - 1)))
    low, high = np.quantile(draws, [tail, 1 - tail])
    return float(low), float(high)


def p_value(difference: float, draws: Array, speakers: int) -> float:
    """Two-sided, from Student's t on the bootstrap's standard error."""
    if speakers < 2:
        return np.nan
    error = draws.std() * np.sqrt(speakers / (speakers - 1))
    return float(2 * stdtr(speakers - 1, -abs(difference) / max(error, 1e-12)))


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
