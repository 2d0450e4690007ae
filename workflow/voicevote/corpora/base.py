"""What a corpus format provides."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from voicevote.errors import InputError

# Endings that cannot be decoded are listed too, so that such files are refused and not overlooked.
AUDIO_ENDINGS = {
    *(".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".sph"),
    *(".caf", ".m4a", ".mp4", ".aac", ".wma", ".amr", ".3gp", ".webm"),
}

Span = tuple[float, float]  # start and end in seconds; an infinite end is the file's


@dataclass(frozen=True)
class Recording:
    utterance: str  # unique, and the same wherever the corpus is kept
    file: Path
    speaker: str
    label: str
    origin: str  # where an error should send the user: a line of the manifest, or the file
    fold: str = ""  # in the corpus's standard split, if it has one
    columns: Mapping[str, str] = field(default_factory=dict)  # anything else, such as sex
    spans: tuple[Span, ...] = ()  # of the file, to be joined; none for the whole file


class Corpus(Protocol):
    """A module with this function, and an `ARCHIVE` of `url` and `md5` if it can be downloaded."""

    def read(self, path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
        """Yield each recording, or in its place a sentence that says what is wrong with it."""


def audio_files(root: Path) -> Iterator[tuple[Path, str]]:
    """Each audio file under the root, less hidden ones, and its path from the root."""
    if not root.is_dir():
        raise InputError(f"corpus.path: {root} must be a folder for this format.")
    for parent, folders, names in os.walk(root, followlinks=True, onerror=_unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            if not name.startswith(".") and file.suffix.lower() in AUDIO_ENDINGS:
                yield file, file.relative_to(root).as_posix()


def _unreadable(error: OSError) -> None:
    raise InputError(f"The folder {error.filename} cannot be read: {error.strerror}.")
