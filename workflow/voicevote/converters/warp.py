"""Longer and shorter vocal tracts, by resampling. Pitch and tempo move with the formants."""

from collections.abc import Iterator, Sequence

from voicevote import audio
from voicevote.audio import RATE, Wave
from voicevote.converters.base import ORIGINAL, Clip, Converter, Voice


class Warp(Converter):
    def __init__(self, factors: Sequence[float]) -> None:
        self.factors = factors

    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        return [
            ORIGINAL if factor == 1 else Voice(f"x{factor}", value=factor)
            for factor in self.factors
        ]

    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        return (audio.resample(wave, RATE * voice.value) for voice in voices)
