"""Uncertainty over speakers, who are the independent units; their recordings are not."""

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from voicevote.evaluation.metrics import Array

DRAWS = 4000
LEVEL = 0.95
TAIL = (1 + LEVEL) / 2
TINY = 1e-9


@lru_cache(maxsize=1)
def resamples(speakers: int, seed: int) -> Array:
    """How often the corpus as it is, and then each draw, holds each speaker (draws x speakers)."""
    rng = np.random.default_rng(seed)
    draws = rng.multinomial(speakers, np.full(speakers, 1 / speakers), DRAWS)
    return np.vstack([np.ones(speakers), draws])


class Estimate:
    """A score between two bounds, from its observed value followed by the bootstrap's draws."""

    def __init__(
        self, scores: Array, speakers: int, lowest: float = 0.0, highest: float = 1.0
    ) -> None:
        self.scores, self.speakers, self.lowest, self.highest = scores, speakers, lowest, highest
        self.value = float(scores[0])
        self._draws = scores[1:][np.isfinite(scores[1:])]
        self._known = speakers > 1 and len(self._draws) > 1 and np.isfinite(self.value)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Percentiles follow a skew but are too narrow for few speakers, so each end moves out
        to that of Student's t or of `_bent`, where those lie further.
        """
        if not self._known:
            return np.nan, np.nan
        student = self.value - self._reach, self.value + self._reach
        ends = np.array([np.quantile(self._draws, [1 - TAIL, TAIL]), student, self._bent()])
        return max(float(ends.min()), self.lowest), min(float(ends.max()), self.highest)

    @property
    def p_value(self) -> float:
        """Against 0, two-sided, by Student's t.

        It is never below `smallest_p`, however alike the speakers are.
        """
        if not self._known:
            return np.nan
        t = abs(self.value) / max(self._error, TINY)
        return float(max(2 * stdtr(self.speakers - 1, -t), smallest_p(self.speakers)))

    @cached_property
    def _error(self) -> float:
        return float(self._draws.std() * np.sqrt(self.speakers / (self.speakers - 1)))

    @property
    def _reach(self) -> float:
        return float(stdtrit(self.speakers - 1, TAIL) * self._error)

    def _bent(self) -> tuple[float, float]:
        """Wilson's interval, for the number of independent trials that would vary as much.

        Near a bound the draws understate the spread, and at it they have none. There, each
        speaker counts as one trial.
        """
        span = self.highest - self.lowest
        share = (self.value - self.lowest) / span
        spread = max(share * (1 - share), 0)
        k = (
            (self._reach / span) ** 2 / spread
            if spread > TINY
            else ndtri(TAIL) ** 2 / self.speakers
        )
        low, high = (share + k / 2 + np.array([-1, 1]) * np.sqrt(k * spread + k**2 / 4)) / (1 + k)
        return self.lowest + span * low, self.lowest + span * high


class Difference(Estimate):
    """Of two scores on the same draws."""

    def __init__(self, first: Estimate, second: Estimate) -> None:
        span = first.highest - first.lowest
        super().__init__(first.scores - second.scores, first.speakers, -span, span)
        self.first, self.second = first, second

    def _bent(self) -> tuple[float, float]:
        """Newcombe's interval, which is put together from the two scores' own."""
        first, second = self.first, self.second
        product = first._draws.std() * second._draws.std()
        shared = (first._draws.var() + second._draws.var() - self._draws.var()) / 2
        correlation = shared / product if product > TINY else 0.0
        a = np.abs(np.subtract(first.interval, first.value))
        b = np.abs(np.subtract(second.interval, second.value))[::-1]
        down, up = np.sqrt(np.maximum(a**2 + b**2 - 2 * correlation * a * b, 0))
        return self.value - down, self.value + up


def smallest_p(speakers: int) -> float:
    """The chance that all speakers lean the same way."""
    return 0.5 ** (speakers - 1)


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
