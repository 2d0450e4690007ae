"""Text files, and tables as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from voicevote import limits
from voicevote.corpora import workbook
from voicevote.corpora.base import AUDIO_ENDINGS
from voicevote.errors import InputError, refuse

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows that are not empty
# A quoted cell may hold several lines, but not ones that list audio files.
SWALLOWED_ROW = re.compile(rf"\n.*({'|'.join(map(re.escape, AUDIO_ENDINGS))})\b", re.IGNORECASE)
FAILED_FORMULA = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")

Cells = Iterator[tuple[int, list[str]]]


class MissingColumnError(InputError):
    """The table has no header with the needed columns."""


def lines(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, trimmed, after its origin."""
    for number, line in enumerate(_text(path, encoding).split("\n"), 1):
        if trimmed := line.strip():
            yield f"{path.name}, line {number}", trimmed


def rows(
    path: Path, encoding: str, needed: Collection[str], title: str = ""
) -> Iterator[tuple[str, dict[str, str]] | str]:
    """Each row's origin and its cells by lower-case column, or what is wrong with it."""
    if path.suffix.lower() in workbook.OTHERS:
        raise InputError(f"{path} cannot be read. Save it as .xlsx or as CSV.")
    if path.is_file() and path.stat().st_size > limits.TABLE_MEGABYTES * 1e6:
        raise InputError(f"{path} is over {limits.TABLE_MEGABYTES:,} MB, the limit for a table.")
    if path.suffix.lower() in workbook.ENDINGS:
        word, (header, below) = "row", _find_sheet(path, set(needed))
    else:
        text = _text(path, encoding)
        readings = (_cells(path, text, separator) for separator in SEPARATORS)
        word, (header, below) = "line", _find_header(path, readings, set(needed))
    for name in sorted({name for name in header if name and header.count(name) > 1}):
        yield f"{title}the column {name!r} appears more than once"
    for line, cells in below:
        origin = f"{title}{word} {line}"
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        row.pop("", None)
        if any(SWALLOWED_ROW.search(cell) for cell in cells):
            yield f"{origin}: a quote is left open, and takes in the rows below it"
        elif any(cells[len(header) :]):
            yield f"{origin}: more cells than the header has; is a separator not in quotes?"
        elif empty := [name for name in needed if not row[name]]:
            yield f"{origin}: no {' and no '.join(empty)}"
        elif failed := [name for name in needed if FAILED_FORMULA.fullmatch(row[name])]:
            yield f"{origin}: the {failed[0]} is {row[failed[0]]}, which a failed formula left"
        elif [cell.casefold() for cell in cells] != header:  # joined tables repeat it
            yield origin, row


def keyed(
    path: Path, encoding: str, key: str, *needed: str
) -> dict[str, tuple[str, dict[str, str]]]:
    """The origins and rows of a table that has one row for each value of the column `key`."""
    found: dict[str, tuple[str, dict[str, str]]] = {}
    problems = []
    for entry in rows(path, encoding, [key, *needed], f"{path.name}, "):
        if isinstance(entry, str):
            problems.append(entry)
        elif (earlier := found.setdefault(name := entry[1][key], entry)) is not entry:
            problems.append(f"{entry[0]}: {name} is already listed ({earlier[0]})")
    refuse(f"The table {path}", problems)
    return found


def _text(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} is not {encoding} text ({error}). Save it as UTF-8, or name its "
            "encoding, such as cp1252 or utf-16, in corpus.encoding or a command's --encoding."
        ) from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _find_sheet(path: Path, needed: set[str]) -> tuple[list[str], Cells]:
    found, errors = {}, []
    for name, cells in workbook.sheets(path).items():
        try:
            found[name] = _find_header(path, [cells], needed)
        except MissingColumnError as error:
            errors.append(error)
    if len(found) > 1:
        raise InputError(
            f"{path} has the table in the sheets {' and '.join(map(repr, found))}. "
            "Join them, or hide all but one."
        )
    if not found:
        raise errors[0] if errors else MissingColumnError(f"{path} has no sheet that is shown.")
    return next(iter(found.values()))


def _find_header(
    path: Path, readings: Iterable[Cells], needed: set[str]
) -> tuple[list[str], Cells]:
    """The first row that names the needed columns, in any reading, and the rows below it."""
    nearest: list[str] = []
    for below in readings:
        for _, cells in islice(below, HEADER_WITHIN):
            header = [cell.casefold() for cell in cells]
            if needed <= set(header):
                return header, below
            nearest = max(nearest, header, key=lambda row: (len(needed & set(row)), len(row)))
    raise MissingColumnError(
        f"{path} has no column {' or '.join(map(repr, sorted(needed - set(nearest))))}; "
        f"its header seems to be {nearest}."
    )


def _cells(path: Path, text: str, separator: str) -> Cells:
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
