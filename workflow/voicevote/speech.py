"""Read original and converted speech by its key."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from voicevote import audio
from voicevote.audio import Source
from voicevote.store import Shelf

Reader = Callable[[], audio.Wave]


def sources(manifest: pd.DataFrame) -> dict[str, Source]:
    """Where each original is, by its content and in the manifest's order."""
    rows = zip(manifest.content, manifest.file, manifest.spans, strict=True)
    return {
        content: Source(Path(file), tuple((float(start), float(end)) for start, end in spans))
        for content, file, spans in rows
    }


def readers(
    keys: Iterable[str], originals: Mapping[str, Source], converted: Shelf | None = None
) -> Iterator[tuple[str, Reader]]:
    """Each key once, with a function that decodes it."""
    wanted = dict.fromkeys(keys)
    for key in wanted:
        if key in originals:
            yield key, partial(audio.read, originals[key], key)
    if converted is not None:
        for row in converted.read(key for key in wanted if key not in originals):
            yield row["key"], partial(audio.unpack, row)
