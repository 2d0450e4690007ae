"""Which speech is listened to, and which teaches the probe. No sample is in both."""

from typing import NamedTuple

import pandas as pd

from voicevote.audio import Wave
from voicevote.digests import digest

EXCERPT_SECONDS = 25  # so that it fits Whisper's 30 s even if a converter slows it down
LESSON_SECONDS = 60  # for each speaker


class Span(NamedTuple):
    """Part of a recording, in shares of its length, so that it suits a conversion of it too."""

    key: str
    start: float
    stop: float

    def cut(self, wave: Wave) -> Wave:
        start = min(int(self.start * len(wave)), len(wave) - 1)
        return wave[start : max(start + 1, int(self.stop * len(wave)))]


def shuffled(manifest: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Distinct recordings, by their sound alone: one of each speaker, then a second, and so on."""
    table = manifest.drop_duplicates("content")
    table = table.sort_values("content", key=lambda keys: keys.map(lambda key: digest(seed, key)))
    own = table.groupby("speaker")
    table = table.assign(turn=own.cumcount(), siblings=own.content.transform("size"))
    return table.sort_values("turn", kind="stable")


def excerpts(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """Up to half of each speaker's recordings, or of their only one, with the `share` to hear."""
    chosen = table[table.turn < (table.siblings // 2).clip(lower=1)].head(count)
    most = chosen.siblings.clip(upper=2) / 2
    return chosen.assign(share=(EXCERPT_SECONDS / chosen.seconds).clip(upper=most))


def lessons(table: pd.DataFrame, heard: pd.DataFrame, speakers: set[str]) -> dict[Span, str]:
    """Speech of these speakers that is in no excerpt, with its speaker."""
    shares = dict(zip(heard.content, heard.share, strict=True))
    left = dict.fromkeys(speakers, float(LESSON_SECONDS))
    spans = {}
    for row in table[table.speaker.isin(speakers)].itertuples():
        start = shares.get(row.content, 0.0)
        stop = min(1.0, start + left[row.speaker] / row.seconds)
        if stop > start and left[row.speaker] > 1:
            spans[Span(row.content, start, stop)] = row.speaker
            left[row.speaker] -= (stop - start) * row.seconds
    return spans
