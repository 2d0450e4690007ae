"""diSpeech's vowels, from the cascade branch of Klatt's synthesiser, and their spectrograms."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, signal
from transformers.audio_utils import mel_filter_bank

from voicevote import klatt
from voicevote.audio import RATE
from voicevote.dispeech import SIDE
from voicevote.klatt import Signal

SAMPLES = 10_000  # one second, as it is synthesised
FIXED = [(3500, 200), (4500, 250)]  # the fourth and fifth formants, and their bandwidths
NASAL = (250, 100)
WINDOW, HOP = 1024, 252

_LOW_PASS = signal.firwin(161, 1 / 8, window=("kaiser", 5.0))  # resample_poly's own, made once
_HANN = (signal.get_window("hann", WINDOW) / 32768).astype(np.float32)
_BANDS = mel_filter_bank(WINDOW // 2 + 1, SIDE, 80, 7600, RATE, "slaney", "slaney")
_BANDS = _BANDS.T[::-1].astype(np.float32)


def synthesise(factors: Sequence[int], draws: Signal) -> NDArray[np.int16]:
    """One second at 16 kHz. The noise is made of `draws`, which are standard normal."""
    f1, f2, f3, f0, fade = factors
    noise = 0.001 * draws.cumsum()
    upper = [(f2, 100), (f3, 100), *FIXED]
    wave = klatt.cascade(_voice(f0, fade) + noise, [(f1, 50), *upper], SAMPLES)
    for formant in [NASAL, *upper]:
        wave += klatt.resonate(noise, *formant, SAMPLES)
    wave = np.diff(wave, prepend=wave[0])
    wave = signal.resample_poly(wave / np.abs(wave).max(), 8, 5, window=_LOW_PASS)
    return np.asarray(np.rint(wave * (32767 / max(np.abs(wave).max(), 1))), np.int16)


def log_mel(wave: NDArray[np.int16]) -> NDArray[np.float32]:
    """The log10 of magnitudes, in bands x time, with the highest band first."""
    frames = sliding_window_view(np.pad(wave, WINDOW // 2, "reflect"), WINDOW)[::HOP]
    magnitudes = np.abs(fft.rfft(frames * _HANN)).clip(1e-5)
    return np.asarray(np.log10(_BANDS @ magnitudes.T))


@cache
def _voice(f0: int, fade: int) -> Signal:
    """A pulse comes once the time since the last reaches the period of the moment."""
    periods = np.rint(SAMPLES / np.linspace(f0, f0 * (1 - fade / 100), SAMPLES))
    reach = np.maximum.accumulate(np.arange(SAMPLES) - periods)
    pulses, last = np.zeros(SAMPLES), 0
    while (last := int(reach.searchsorted(last))) < SAMPLES:
        pulses[last] = 1
    flow = klatt.resonate(pulses, 0, 100, SAMPLES)
    smooth = klatt.resonate(flow, 0, 200, SAMPLES)
    return 1000 * klatt.antiresonate(flow, 1500, 6000, SAMPLES) + smooth
