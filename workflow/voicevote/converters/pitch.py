"""Shift every recording to the same few pitch levels, keeping its formants and duration."""

from collections.abc import Iterator, Sequence

import numpy as np

from voicevote.audio import Wave
from voicevote.converters import vocoder
from voicevote.converters.base import Array, Clip, Converter, Voice
from voicevote.errors import InputError

PERCENTILES = (5, 95)
A4 = 440.0


class Pitch(Converter):
    def measure(self, wave: Wave) -> Array:
        """The median F0, or 0 if nothing is voiced."""
        f0 = vocoder.pitch(wave)
        return np.array([np.median(f0) if len(f0) else 0.0])

    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        """Levels across the training speech's range, on whole semitones for folds to share."""
        medians = np.array([clip.measures[0] for clip in training])
        if not medians.any():
            raise InputError("The converter pitch found no voiced speech among the recordings.")
        low, high = np.percentile(12 * np.log2(medians[medians > 0] / A4), PERCENTILES)
        count = targets if isinstance(targets, int) else len(targets)
        semitones = np.linspace(low, high, count) if count > 1 else [(low + high) / 2]
        levels = [A4 * 2 ** (int(step) / 12) for step in np.unique(np.round(semitones))]
        return [Voice(f"{level:.0f} Hz", value=round(level, 6)) for level in levels]

    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        median = source.reference[0].measures[0]
        pieces = vocoder.analyse(wave)
        for voice in voices:
            yield vocoder.synthesise(pieces, voice.value / median if median else 1.0)
