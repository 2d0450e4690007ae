"""The recordings to classify, from files, folders and manifests."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from voicevote.corpora import checks, csv, table, workbook
from voicevote.corpora.base import Recording, audio_files
from voicevote.errors import InputError, refuse

MANIFESTS = (".csv", ".tsv", ".txt", *workbook.ENDINGS, *workbook.OTHERS)
PROBLEM = "problem"  # the column of a recording that is known to be unusable before it is opened

Name = str | os.PathLike[str]


def gather(
    inputs: Name | Sequence[Name],
    speakers: str | Sequence[str] | None,
    columns: Mapping[str, str],
    encoding: str,
) -> list[Recording]:
    """In the order given. `speakers` is one id for all, or one for each input."""
    names = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if speakers is None or isinstance(speakers, str):
        speakers = [speakers or ""] * len(names)
    if len(speakers) != len(names):
        raise InputError(f"There are {len(names)} inputs, but {len(speakers)} speaker ids.")
    return [
        replace(recording, speaker=recording.speaker or _text(speaker))
        for name, speaker in zip(names, speakers, strict=True)
        for recording in _listed(os.fspath(name), columns, encoding)
    ]


def require_speakers(recordings: Sequence[Recording], reason: str) -> list[Recording]:
    """Those that have no speaker are marked, unless that is all of them."""
    if recordings and not any(recording.speaker for recording in recordings):
        raise InputError(
            f"{reason}, so it needs speaker ids. Give a manifest with the columns file and "
            "speaker, or, if all recordings are one person's, --speaker ID (in Python, speakers=)."
        )
    refuse("The recordings", list(checks.respelled(recordings)))
    return [
        r if r.speaker or PROBLEM in r.columns else replace(r, columns={PROBLEM: "no speaker id"})
        for r in recordings
    ]


def _listed(name: str, columns: Mapping[str, str], encoding: str) -> Iterator[Recording]:
    path = Path(os.path.expanduser(name))
    if os.path.isdir(path):
        found = [_recording(os.path.join(name, own), file) for file, own in audio_files(path)]
    elif path.suffix.lower() in MANIFESTS:
        found = list(_rows(path, columns, encoding))
    else:
        found = [_recording(name, path)]
    yield from found or [_recording(name, path, f"{name} holds no recordings")]


def _rows(path: Path, columns: Mapping[str, str], encoding: str) -> Iterator[Recording]:
    named = {role: name.strip().casefold() for role, name in columns.items()}
    for row in table.rows(path, encoding, [named["file"]], f"{path.name}, "):
        if isinstance(row, str):
            yield _recording("", path, row)
        elif isinstance(found := csv.recording(path.parent, named, *row), str):
            yield _recording(row[1][named["file"]], path, found)
        else:
            yield replace(found, utterance=row[1][named["file"]], columns={})


def _recording(name: str, file: Path, problem: str = "") -> Recording:
    return Recording(name, file, "", "", name, columns={PROBLEM: problem} if problem else {})


def _text(speaker: object) -> str:
    """An id from a data frame may be a number, or missing."""
    return "" if speaker is None or speaker != speaker else str(speaker).strip()
