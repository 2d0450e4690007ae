"""The start and end of a segment, as people and programs write them."""

import math
import re

from voicevote.corpora.base import Span

UNSTATED = {"", "nat", "nan", "na"}
SECONDS = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?")
# Minutes and seconds alone need a fraction, for 01:30 might be hours and minutes.
CLOCK = re.compile(r"(?:(?:(\d+) days?\.? )?(\d+):|(?=.*\.))([0-5]?\d):([0-5]\d(?:\.\d*)?)")


def spans(start: str, end: str) -> tuple[Span, ...]:
    """No span if it is the whole file. A `ValueError` says what is wrong with the times."""
    span = _seconds(start, 0.0), _seconds(end, math.inf)
    if start.casefold() in UNSTATED and span[1] < math.inf:
        raise ValueError("an end, but no start")
    if span[1] <= span[0]:
        raise ValueError(f"the end, {end}, is not after the start, {start}")
    return () if span == (0, math.inf) else (span,)


def _seconds(text: str, unstated: float) -> float:
    if (time := text.casefold().replace(",", ".")) in UNSTATED:
        return unstated
    if SECONDS.fullmatch(time):
        return float(time)
    if match := CLOCK.fullmatch(time):
        days, hours, minutes, seconds = map(float, match.groups("0"))
        return round(((days * 24 + hours) * 60 + minutes) * 60 + seconds, 9)
    raise ValueError(f"{text!r} is no time; give seconds (61.5) or all of 00:01:01.5")
