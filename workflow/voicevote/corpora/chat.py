"""When the participant speaks alone, by the time marks of a CHAT transcript."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from voicevote.corpora.base import Span
from voicevote.errors import InputError

# A turn goes on over indented lines. The `%` tiers under it can have marks of their own.
TURN = re.compile(rb"^\*(\w+):(.*(?:\n[\t ].*)*)", re.MULTILINE)
MARK = re.compile(rb"(\d+)_(\d+)\x15")  # milliseconds
PARTICIPANT = b"PAR"


class Speech(NamedTuple):
    spans: tuple[Span, ...]
    untimed: int  # turns, of anyone


def participant(transcript: Path) -> Speech:
    try:
        text = b"\n".join(transcript.read_bytes().splitlines())
    except OSError as error:
        raise InputError(f"{transcript} cannot be read: {error.strerror}.") from error
    own: list[Span] = []
    others: list[Span] = []
    untimed = 0
    for speaker, words in TURN.findall(text):
        marks = [(int(start) / 1000, int(end) / 1000) for start, end in MARK.findall(words)]
        timed = [(start, end) for start, end in marks if start < end]
        (own if speaker == PARTICIPANT else others).extend(timed)
        untimed += not timed
    return Speech(without(own, others), untimed)


def without(kept: Iterable[Span], cut: Iterable[Span]) -> tuple[Span, ...]:
    """The fewest spans, in order, that cover all that is in `kept` and not in `cut`."""
    changes: Counter[tuple[float, bool]] = Counter()
    for keeps, some in ((True, kept), (False, cut)):
        for start, end in some:
            changes[start, keeps] += 1
            changes[end, keeps] -= 1
    spans: list[Span] = []
    keeping = cutting = 0
    for start, end in pairwise(sorted({time for time, _ in changes})):
        keeping += changes[start, True]
        cutting += changes[start, False]
        if keeping and not cutting:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    return tuple(spans)
