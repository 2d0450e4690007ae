"""A manifest with a row per recording, which is a file or a segment of one."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora import table, times
from voicevote.corpora.base import Entry, Recording
from voicevote.errors import InputError


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    needed = {role: name.strip().casefold() for role, name in settings["columns"].items()}
    try:
        for row in table.rows(path, settings["encoding"], needed.values()):
            yield row if isinstance(row, str) else recording(path.parent, needed, *row)
    except table.MissingColumnError as error:
        raise InputError(
            f"{error} Name your columns in corpus.columns, or for `voicevote init` with "
            "--file-column, --speaker-column and --label-column."
        ) from error


def recording(
    folder: Path, needed: Mapping[str, str], origin: str, row: Mapping[str, str]
) -> Recording | str:
    columns = {name: cell for name, cell in row.items() if name not in needed.values()}
    if columns.keys() & {"start", "end", "duration"} == {"start", "duration"}:
        return "it has the columns start and duration, but a segment needs start and end"
    try:
        spans = times.spans(columns.pop("start", "0"), columns.pop("end", ""))
    except ValueError as error:
        return f"{origin}: {error}"
    listed = row[needed["file"]].replace("\\", "/")
    return Recording(
        utterance=os.path.normpath(listed) + "".join(f"@{start}-{end}" for start, end in spans),
        file=_located(folder, os.path.expanduser(listed)),
        speaker=row.get(needed["speaker"], ""),
        label=row[needed["label"]] if "label" in needed else "",
        origin=origin,
        columns=columns,
        spans=spans,
    )


def _located(folder: Path, listed: str) -> Path:
    """macOS stores é as e and an accent, which looks the same and which Linux tells apart."""
    if listed.isascii():
        return folder / listed
    forms = [listed, *(unicodedata.normalize(form, listed) for form in ("NFC", "NFD"))]
    return next(filter(os.path.exists, map(folder.joinpath, forms)), folder / listed)
