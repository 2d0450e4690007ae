"""What can be wrong with any corpus, and shows without opening its audio."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from voicevote import limits
from voicevote.corpora.base import Recording, plain


def missing(recordings: Sequence[Recording]) -> Iterator[str]:
    seen = set()
    for recording in recordings:
        if (name := str(recording.file)) in seen:
            continue
        seen.add(name)
        if re.search("[\udc80-\udcff]", name):
            yield f"{name!a}: the name is not UTF-8 text; rename the file"
        elif not os.path.isfile(name):
            yield f"{recording.origin}: there is no file {name}"


def repeated(recordings: Sequence[Recording]) -> Iterator[str]:
    first: dict[str, Recording] = {}
    for recording in recordings:
        if (earlier := first.setdefault(recording.utterance, recording)) is not recording:
            yield f"{recording.origin}: {recording.utterance} is already listed ({earlier.origin})"


def respelled(recordings: Sequence[Recording]) -> Iterator[str]:
    """`Happy` beside `happy` would split a class, and `7` beside `7.0` leak a speaker."""
    for field in ("label", "speaker"):
        origins: dict[str, str] = {}
        for recording in recordings:
            origins.setdefault(getattr(recording, field), recording.origin)
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for value, origin in origins.items():
            spellings[plain(value)][value] = origin
        for places in spellings.values():
            if len(places) > 1:
                listed = " and ".join(f"{value!r} ({origin})" for value, origin in places.items())
                yield f"the {field}s {listed} seem to be the same, spelt in different ways"


def too_many(recordings: Sequence[Recording]) -> Iterator[str]:
    if (count := len({recording.label for recording in recordings})) > limits.LABELS:
        yield (
            f"it has {count:,} different labels, and the limit is {limits.LABELS}; "
            "if they are measurements, group them into classes"
        )


def too_small(recordings: Sequence[Recording]) -> Iterator[str]:
    if not recordings:
        yield "it holds no recordings"
    for field in ("label", "speaker"):
        if len(values := {getattr(recording, field) for recording in recordings}) == 1:
            yield f"it has only one {field}, {values.pop()!r}, and needs at least two"
