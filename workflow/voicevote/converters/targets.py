"""Which training speakers become target voices, and which of their recordings stand for them."""

from collections.abc import Sequence

from voicevote.converters.base import Clip, Voice, by_speaker
from voicevote.digests import digest

REFERENCE_SECONDS = 120


def speaker_voices(
    training: Sequence[Clip],
    targets: int | Sequence[str],
    seed: int,
    seconds: float = REFERENCE_SECONDS,
) -> list[Voice]:
    """The listed speakers, or so many with the most recordings (ties: most seconds, then id)."""
    clips = by_speaker(training)
    if isinstance(targets, int):
        duration = {s: round(sum(clip.seconds for clip in clips[s]), 6) for s in clips}
        targets = sorted(clips, key=lambda s: (-len(clips[s]), -duration[s], s))[:targets]
    return [Voice(s, _reference(clips[s], seed, seconds)) for s in targets if s in clips]


def _reference(clips: Sequence[Clip], seed: int, seconds: float) -> list[Clip]:
    """Whole recordings until one does not fit. It is taken too if half of the time is left.

    They are shuffled by their sound, because file names often sort by label.
    """
    reference: list[Clip] = []
    total = 0.0
    for clip in sorted(clips, key=lambda clip: digest(seed, clip.content)):
        if total + clip.seconds > seconds and total > seconds / 2:
            break
        reference.append(clip)
        total += clip.seconds
    return reference
