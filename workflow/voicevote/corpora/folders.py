"""Files sorted into `label/speaker/`, at any depth below that."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora.base import Recording, audio_files


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
    for file, name in audio_files(path):
        match name.split("/"):
            case [label, speaker, _, *_]:
                yield Recording(name, file, speaker, label, origin=name)
            case _:
                yield f"{name}: not inside label/speaker/"
