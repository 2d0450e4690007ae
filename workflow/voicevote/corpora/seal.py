"""Notice edits to a corpus that the workflow made itself."""

from pathlib import Path

from voicevote.corpora.base import audio_files
from voicevote.digests import digest, stamp

SEAL = ".seal"


def close(folder: Path) -> None:
    (folder / SEAL).write_text(_state(folder))


def edits(folder: Path) -> str:
    """Empty before the corpus exists and while it is untouched, so its arrival reruns nothing."""
    if not (folder / SEAL).exists():
        return ""
    state = _state(folder)
    return "" if state == (folder / SEAL).read_text() else state


def _state(folder: Path) -> str:
    files = dict(audio_files(folder))
    return digest(list(files.values()), stamp(files))
