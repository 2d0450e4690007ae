"""Read original and converted speech by its key."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from voicevote import audio
from voicevote.store import Shelf

Reader = Callable[[], audio.Wave]


def readers(
    keys: Iterable[str], files: Mapping[str, str], converted: Shelf | None = None
) -> Iterator[tuple[str, Reader]]:
    """Each key once, with a function that decodes it. `files` holds the originals by content."""
    wanted = dict.fromkeys(keys)
    for key in wanted:
        if key in files:
            yield key, partial(audio.read, Path(files[key]), key)
    if converted is not None:
        for row in converted.read(key for key in wanted if key not in files):
            yield row["key"], partial(audio.unpack, row)
