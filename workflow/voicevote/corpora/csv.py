"""A manifest with a row per recording, as spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from voicevote.corpora.base import AUDIO_ENDINGS, Recording
from voicevote.errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows that are not empty
# A quoted cell may hold several lines, but not ones that list audio files.
SWALLOWED_ROW = re.compile(rf"\n.*({'|'.join(map(re.escape, AUDIO_ENDINGS))})\b", re.IGNORECASE)

Rows = Iterator[tuple[int, list[str]]]


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
    needed = {role: name.strip().casefold() for role, name in settings["columns"].items()}
    header, rows = _find_header(path, _text(path, settings["encoding"]), set(needed.values()))
    for name in sorted({name for name in header if name and header.count(name) > 1}):
        yield f"the column {name!r} appears more than once"
    if {"start", "end"} <= set(header):
        yield "it has start and end columns, but only whole files are read: cut the audio first"
    for line, cells in rows:
        origin = f"line {line}"
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        if any(SWALLOWED_ROW.search(cell) for cell in cells):
            yield f"{origin}: a quote is left open, and takes in the rows below it"
        elif any(cells[len(header) :]):
            yield f"{origin}: more cells than the header has; is a separator not in quotes?"
        elif empty := [name for name in needed.values() if not row[name]]:
            yield f"{origin}: no {' and no '.join(empty)}"
        elif [cell.casefold() for cell in cells] != header:  # joined manifests repeat it
            listed = row[needed["file"]].replace("\\", "/")
            yield Recording(
                utterance=os.path.normpath(listed),
                file=path.parent / os.path.expanduser(listed),
                speaker=row[needed["speaker"]],
                label=row[needed["label"]],
                origin=origin,
                columns={
                    name: row[name] for name in header if name and name not in needed.values()
                },
            )


def _text(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} is not {encoding} text ({error}). Save it as UTF-8 CSV, or name its "
            "encoding in corpus.encoding, such as cp1252 or utf-16."
        ) from error
    except OSError as error:
        raise InputError(f"The manifest {path} cannot be read: {error.strerror}.") from error


def _find_header(path: Path, text: str, needed: set[str]) -> tuple[list[str], Rows]:
    """The first row that names the needed columns, under any separator, and the rows below it."""
    nearest: list[str] = []
    for separator in SEPARATORS:
        rows = _rows(path, text, separator)
        for _, cells in islice(rows, HEADER_WITHIN):
            header = [cell.casefold() for cell in cells]
            if needed <= set(header):
                return header, rows
            nearest = max(nearest, header, key=lambda row: (len(needed & set(row)), len(row)))
    raise InputError(
        f"{path} has no column {' or '.join(map(repr, sorted(needed - set(nearest))))}; "
        f"its header seems to be {nearest}. Name your columns in corpus.columns."
    )


def _rows(path: Path, text: str, separator: str) -> Rows:
    """Line numbers and trimmed cells of the rows that are not empty."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(trimmed := [cell.strip() for cell in cells]):
                yield line, trimmed
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Is a quote left open?") from error
