"""What a converter provides. Nothing here carries a label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from voicevote import audio
from voicevote.audio import Source, Wave
from voicevote.digests import digest

Array = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class Clip:
    content: str  # the digest of its sound
    source: Source
    speaker: str
    seconds: float
    measures: Array = field(default_factory=lambda: np.empty(0))  # from `Converter.measure`

    def read(self, rate: int = audio.RATE) -> Wave:
        return audio.read(self.source, self.content, rate)


@dataclass(frozen=True, eq=False)
class Voice:
    """Reference speech, or a number such as a pitch. Folds share the voices of one name."""

    name: str
    reference: Sequence[Clip] = ()
    value: float = 0.0

    @cached_property
    def key(self) -> str:
        return digest(self.value, sorted(clip.content for clip in self.reference))

    @property
    def speaker(self) -> str:
        return self.reference[0].speaker if self.reference else ""


ORIGINAL = Voice("original")


class Converter:
    """The converter `none`, which keeps speech as it is. Others override the steps they need."""

    # Whether it uses a speaker's other recordings, and so those of test speakers.
    enrolled: ClassVar[bool] = False
    workers: int | None = None  # recordings to convert at once, if not one for each core

    @property
    def recipe(self) -> Mapping[str, object]:
        """Whatever its outputs depend on, besides the speech, the voice and the code."""
        return {}

    def measure(self, wave: Wave) -> Array:
        """Numbers from one recording alone. They are stored, and come back as `Clip.measures`."""
        return np.empty(0)

    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        """A fold's voices, chosen from its training speech."""
        return [ORIGINAL]

    def accepts(self, clip: Clip, voice: Voice) -> bool:
        """If not, the voice's classifier trains without it. Only a voice's own may be refused."""
        return True

    def prepare(self, voices: Sequence[Voice]) -> Iterator[Sequence[Voice]]:
        """The voices in groups. `convert` is asked only for those of the latest group."""
        yield voices

    def read(self, clip: Clip) -> Wave:
        """The recording as `convert` takes it."""
        return clip.read()

    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        """The wave in each of the voices, in order and at 16 kHz. `ORIGINAL` is never asked for.

        The source's reference is all of the speaker's speech if the converter is enrolled,
        and this one recording if it is not. Called from several threads at once.
        """
        return (wave for _ in voices)

    @staticmethod
    def adapt(features: Array, speakers: NDArray[np.str_], training: NDArray[np.bool_]) -> Array:
        """One voice's features (recordings x dimensions) as a fold's classifier should see them.

        A row may depend only on the training rows and on its own speaker's.
        """
        return features
