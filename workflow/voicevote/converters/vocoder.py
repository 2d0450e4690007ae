"""Speech to WORLD's pitch, spectral envelope and aperiodicity, and back."""

import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from voicevote import audio
from voicevote.audio import RATE, Wave
from voicevote.converters.base import Array

with warnings.catch_warnings(action="ignore"):  # it imports the deprecated pkg_resources
    import pyworld

FRAME_MS = 10
F0_FLOOR, F0_CEILING = 60.0, 800.0
# Low voices need 1,024 points to analyse. Envelopes are smooth, so every other bin is enough to
# synthesise from, in half the time.
FFT_SIZE = 1024
BINS = FFT_SIZE // 4 + 1
# WORLD's memory grows with its input, so long recordings go through it in pieces.
PIECE = 30 * RATE
# WORLD's filters read past the end of a signal of a few milliseconds.
SHORTEST = RATE // 10


class Frames(NamedTuple):
    """One piece of a recording, with a row per frame."""

    f0: Array  # Hz, and 0 where unvoiced
    log_envelope: Array
    aperiodicity: Array
    samples: int


def pitch(wave: Wave) -> Array:
    """F0 in Hz of the voiced frames."""
    f0: Array = np.concatenate([f0 for _, f0, _, _ in _tracked(wave)])
    return f0[f0 > 0]


def voiced(wave: Wave) -> Iterator[tuple[Array, Array]]:
    """F0 and log-envelope of the voiced frames, piece by piece."""
    for signal, f0, times, _ in _tracked(wave):
        if (keep := f0 > 0).any():
            yield f0[keep], _log_envelope(signal, f0[keep], times[keep])


def analyse(wave: Wave) -> list[Frames]:
    return [
        Frames(
            f0,
            _log_envelope(signal, f0, times),
            np.ascontiguousarray(pyworld.d4c(signal, f0, times, RATE, fft_size=FFT_SIZE)[:, ::2]),
            samples,
        )
        for signal, f0, times, samples in _tracked(wave)
    ]


def synthesise(
    pieces: list[Frames], f0_ratio: float, reshape: Callable[[Array], Array] = lambda same: same
) -> Wave:
    """The recording again at its own length, with F0 scaled and its log-envelope reshaped."""
    waves = []
    for f0, log_envelope, aperiodicity, samples in pieces:
        # Below this floor, a pitch period would not fit the synthesis window.
        scaled = np.where(f0 > 0, np.clip(f0 * f0_ratio, 40, RATE / 8), 0)
        envelope = np.ascontiguousarray(np.exp(reshape(log_envelope)))
        waves.append(pyworld.synthesize(scaled, envelope, aperiodicity, RATE, FRAME_MS)[:samples])
    return np.concatenate(waves, dtype=np.float32)


def _tracked(wave: Wave) -> Iterator[tuple[Array, Array, Array, int]]:
    """Each piece's signal, F0, frame times and true length."""
    for piece in audio.windows(wave, PIECE):
        signal = np.pad(piece.astype(np.float64), (0, max(0, SHORTEST - len(piece))))
        # Speed 4 tracks at 4 kHz; StoneMask then refines at the full rate.
        f0, times = pyworld.dio(signal, RATE, F0_FLOOR, F0_CEILING, frame_period=FRAME_MS, speed=4)
        yield signal, pyworld.stonemask(signal, f0, times, RATE), times, len(piece)


def _log_envelope(signal: Array, f0: Array, times: Array) -> Array:
    envelope: Array = pyworld.cheaptrick(signal, f0, times, RATE, fft_size=FFT_SIZE)
    return np.log(envelope[:, ::2])
