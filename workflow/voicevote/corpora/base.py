"""What a corpus format provides."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from voicevote.errors import InputError

AUDIO_ENDINGS = {
    *(".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".sph"),
    *(".caf", ".m4a", ".mp4", ".aac", ".wma", ".amr", ".3gp", ".3ga", ".webm", ".mka"),
    *(".aifc", ".w64"),
}
BLANK = ("", "na", "n/a", "#n/a", "nan", "null", "?", "-")  # in lower case; but NA can be a label
SEXES = {"m": "male", "male": "male", "f": "female", "female": "female"}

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


class Note(NamedTuple):
    """A sentence for under the results."""

    text: str


class LeftOut(NamedTuple):
    """One thing that is not used. They are counted in a note."""

    kind: str  # words to follow the count, such as "in no list"


Entry = Recording | Note | LeftOut | str


class Corpus(Protocol):
    """A module with this function.

    It may have an `ARCHIVE` of `url` and `md5` if it can be downloaded, and a `RELABEL` that gives
    its usual labels as `corpus.relabel` would.
    """

    def read(self, path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
        """Yield each recording, or in its place a sentence that says what is wrong with it.

        The settings `labels`, `root` and `lists`, where given, are paths that exist.
        """


def files(root: Path, hidden: bool = False) -> Iterator[tuple[Path, str]]:
    """Each file under the root, and its path from the root. Hidden folders are not entered."""
    if not root.is_dir():
        raise InputError(f"corpus.path: {root} must be a folder for this format.")
    for parent, folders, names in os.walk(root, followlinks=True, onerror=_unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        folder = Path(parent)
        home = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        for name in sorted(names):
            if hidden or not name.startswith("."):
                yield folder / name, home + name


def is_audio(file: Path) -> bool:
    return file.suffix.lower() in AUDIO_ENDINGS


def audio_files(root: Path) -> Iterator[tuple[Path, str]]:
    return ((file, name) for file, name in files(root) if is_audio(file))


def plain(value: str) -> str:
    """The same for two spellings of one value, such as `Happy` and `happy`, or `7` and `7.0`."""
    seen = "".join(letter for letter in value if unicodedata.category(letter) != "Cf")
    return re.sub(r"\.0*$", "", " ".join(unicodedata.normalize("NFKC", seen).casefold().split()))


def _unreadable(error: OSError) -> None:
    raise InputError(f"The folder {error.filename} cannot be read: {error.strerror}.")
