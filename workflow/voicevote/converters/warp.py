"""Longer and shorter vocal tracts, by resampling. Pitch and tempo move with the formants."""

from collections.abc import Iterator, Sequence

from voicevote import audio
from voicevote.audio import RATE, Wave
from voicevote.converters.base import ORIGINAL, Clip, Converter, Voice

FACTORS = (0.85, 0.92, 1, 1.08, 1.17)


class Warp(Converter):
    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        return [
            ORIGINAL if factor == 1 else Voice(f"x{factor}", value=factor) for factor in FACTORS
        ]

    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        return (audio.resample(wave, RATE * voice.value) for voice in voices)
