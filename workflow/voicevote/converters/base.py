"""What a converter provides. Nothing here carries a label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from voicevote import audio
from voicevote.audio import Source, Wave
from voicevote.classifiers.base import Parameters
from voicevote.digests import digest

Array = NDArray[np.floating]
ADAPTER = "adapt.{}."  # in a model, before the names of what `learn` found in the nth voice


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


def by_speaker(clips: Iterable[Clip]) -> dict[str, list[Clip]]:
    groups = defaultdict(list)
    for clip in clips:
        groups[clip.speaker].append(clip)
    return dict(groups)


def own_voices(clips: Sequence[Clip], enrolled: bool) -> list[Voice]:
    """The source to convert each clip from: all its speaker's clips if enrolled, or itself."""
    enrolment = {speaker: Voice(speaker, own) for speaker, own in by_speaker(clips).items()}
    return [enrolment[c.speaker] if enrolled else Voice(c.speaker, [c]) for c in clips]


class Converter:
    """The converter `none`, which keeps speech as it is. Others override the steps they need."""

    workers: int | None = None  # recordings to convert at once, if not one for each core

    @property
    def recipe(self) -> Mapping[str, object]:
        """Whatever its outputs depend on, besides the speech, the voice and the code."""
        return {}

    @property
    def measuring(self) -> bool:
        return type(self).measure is not Converter.measure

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

        Called from several threads at once.
        """
        return (wave for _ in voices)

    def export(self, voice: Voice) -> Parameters:
        """What `convert` needs of the voice's audio, for a model to keep in its place."""
        return {}

    def restore(self, voice: Voice, exported: Parameters) -> None:
        """Stands in for `prepare`, where the voice's audio is not at hand."""

    @staticmethod
    def learn(features: Array, speakers: NDArray[np.str_]) -> Parameters:
        """What `adapt` needs, from one voice's training features (recordings x dimensions)."""
        return {}

    @staticmethod
    def adapt(features: Array, speakers: NDArray[np.str_], learnt: Parameters) -> Array:
        """One voice's features as a classifier should see them.

        A row may depend only on its own speaker's rows.
        """
        return features
