"""The second-order filters of Klatt's (1980) formant synthesiser, with unit gain at 0 Hz."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter, sosfilt

Signal = NDArray[np.float64]


def resonate(signal: Signal, frequency: float, bandwidth: float, rate: int) -> Signal:
    """Add a formant along the last axis. Frequency and bandwidth are in Hz."""
    poles = _polynomial(frequency, bandwidth, rate)
    return np.asarray(lfilter([poles.sum()], poles, signal))


def cascade(signal: Signal, formants: Iterable[tuple[float, float]], rate: int) -> Signal:
    """`resonate` with each frequency and bandwidth in turn, but in one pass."""
    poles = [_polynomial(*formant, rate) for formant in formants]
    return np.asarray(sosfilt([[own.sum(), 0, 0, *own] for own in poles], signal))


def antiresonate(signal: Signal, frequency: float, bandwidth: float, rate: int) -> Signal:
    """The inverse of `resonate`."""
    zeros = _polynomial(frequency, bandwidth, rate)
    return np.asarray(lfilter(zeros, [zeros.sum()], signal))


def _polynomial(frequency: float, bandwidth: float, rate: int) -> Signal:
    radius = np.exp(-np.pi * bandwidth / rate)
    return np.array([1, -2 * radius * np.cos(2 * np.pi * frequency / rate), radius**2])
