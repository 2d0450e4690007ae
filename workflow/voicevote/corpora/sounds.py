"""What can be wrong with a corpus's audio."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from voicevote import audio
from voicevote.corpora.base import Recording
from voicevote.errors import InputError
from voicevote.parallel import in_threads

PATIENCE = 10  # seconds


def examine(recording: Recording) -> audio.Facts | str:
    """Or what is wrong with it."""
    try:
        return audio.examine(audio.Source(recording.file, recording.spans))
    except InputError as error:
        named = str(recording.file).endswith(recording.origin)
        return str(error) if named else f"{recording.origin}: {error}"


def problems(recordings: Sequence[Recording], found: Sequence[audio.Facts | str]) -> Iterator[str]:
    """`found` is what `examine` gave for each."""
    copies = defaultdict(list)
    for recording, facts in zip(recordings, found, strict=True):
        if isinstance(facts, str):
            yield facts
        else:
            copies[facts].append(recording)
    for facts, same in copies.items():
        if len({recording.speaker for recording in same}) > 1:
            yield (
                f"{listed([r.utterance for r in same])} are the same "
                f"{'digital silence' if facts.silent else 'audio'} under different "
                "speakers, which would put it on both sides of a split"
            )


def glance(recordings: Sequence[Recording]) -> Iterator[str]:
    """The problems that show within seconds, for a corpus that is being refused anyway."""
    present = [recording for recording in recordings if os.path.isfile(recording.file)]
    deadline = time.monotonic() + PATIENCE
    found = list(in_threads(examine, takewhile(lambda _: time.monotonic() < deadline, present)))
    yield from problems(present[: len(found)], found)
    if len(found) < len(present):
        yield f"the audio of {len(present) - len(found):,} more recordings is yet to be checked"


def listed(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
