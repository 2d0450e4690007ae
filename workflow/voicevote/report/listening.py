"""Speech to embed in the page, for users who ask for it."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import soundfile

from voicevote import audio, parquet, speech
from voicevote.check import sample
from voicevote.report.canvas import data_uri
from voicevote.store import Shelf

SECONDS = 10
VOICES = 2  # of each converter


class Example(NamedTuple):
    speaker: str
    label: str
    sounds: dict[str, str]  # data URIs by the voice's name


def examples(
    manifest: pd.DataFrame, conversions: Sequence[Path], store: Path, count: int, seed: int
) -> list[Example]:
    """The start of a few recordings, of as many speakers, as they are and converted."""
    chosen = sample.shuffled(manifest, seed).head(count)
    sources = speech.sources(chosen)
    found = {
        row.utterance: Example(
            row.speaker,
            row.label,
            {"original": _sound(audio.read(sources[row.content], row.content))},
        )
        for row in chosen.itertuples()
    }
    for path in conversions:
        about, index = parquet.about(path), pd.read_parquet(path).dropna()
        index = index[index.converted.astype(bool) & index.utterance.isin(found)]
        index = index.groupby("utterance").head(VOICES)
        stored = Shelf(store / about["shelf"]).read(index.key)
        sounds = {row["key"]: _sound(audio.unpack(row)) for row in stored}
        for row in index.itertuples():
            found[row.utterance].sounds[f"{about['converter']} {row.voice}"] = sounds[row.key]
    return list(found.values())


def _sound(wave: audio.Wave) -> str:
    start, flac = wave[: SECONDS * audio.RATE], io.BytesIO()
    soundfile.write(flac, start / np.abs(start).max(initial=1), audio.RATE, format="FLAC")
    return data_uri("audio/flac", flac.getvalue())
