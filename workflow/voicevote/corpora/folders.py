"""Files sorted into `label/speaker/`, at any depth below that."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora.base import Entry, LeftOut, Recording, files, is_audio

LITTER = ("._", ".DS_Store", "Thumbs.db", "desktop.ini")  # which systems leave in any folder


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    for file, name in files(path, hidden=True):
        if file.name.startswith(LITTER):
            continue
        match name.split("/"), file.name.startswith("."), is_audio(file):
            case _, True, True:
                yield LeftOut("whose name starts with a dot")
            case [label, speaker, _, *_], _, True:
                yield Recording(name, file, speaker, label, origin=name)
            case _, _, True:
                yield f"{name}: not inside label/speaker/"
            case [_, _, _, *_], False, _:
                yield LeftOut(f"with the ending {file.suffix.lower()!r}, which is not one of audio")
