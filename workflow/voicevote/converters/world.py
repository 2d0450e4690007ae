"""Classical conversion: move a speaker's mean pitch and mean spectral envelope onto a target's."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from voicevote.audio import Wave
from voicevote.converters import vocoder
from voicevote.converters.base import Array, Clip, Converter, Voice
from voicevote.converters.targets import speaker_voices
from voicevote.errors import InputError

# Formants differ less between speakers than pitch does.
FORMANT_EXPONENT = 0.3


class World(Converter):
    def measure(self, wave: Wave) -> Array:
        """Sums over the voiced frames of 1, of log F0 and of the log-envelope."""
        sums = np.zeros(2 + vocoder.BINS)
        for f0, log_envelope in vocoder.voiced(wave):
            sums += np.r_[len(f0), np.log(f0).sum(), log_envelope.sum(axis=0)]
        return sums

    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        voices = speaker_voices(training, targets, seed)
        for voice in voices:
            if _means(voice) is None:
                raise InputError(
                    f"Speaker {voice.name!r} has no voiced speech and cannot be a target of world. "
                    "List other speakers under targets."
                )
        return voices

    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        pieces = vocoder.analyse(wave)
        for voice in voices:
            yield _move(pieces, _means(source), _means(voice))


@lru_cache(maxsize=4096)
def _means(voice: Voice) -> Array | None:
    """Mean log F0, then the mean log-envelope; None if the voice is never voiced."""
    sums = np.sum([clip.measures for clip in sorted(voice.reference, key=lambda c: c.content)], 0)
    return sums[1:] / sums[0] if sums[0] else None


def _move(pieces: list[vocoder.Frames], source: Array | None, target: Array | None) -> Wave:
    if source is None or target is None:
        return vocoder.synthesise(pieces, 1.0)
    ratio = float(np.exp(target[0] - source[0]))
    return vocoder.synthesise(
        pieces,
        ratio,
        lambda frames: _stretch(frames - source[1:], ratio**FORMANT_EXPONENT) + target[1:],
    )


def _stretch(envelopes: Array, factor: float) -> Array:
    """Move whatever lay at frequency f to factor * f."""
    last = envelopes.shape[1] - 1
    position = np.minimum(np.arange(last + 1) / factor, last)
    below = np.minimum(position.astype(int), last - 1)
    stretched: Array = envelopes[:, below] + np.diff(envelopes)[:, below] * (position - below)
    return stretched
