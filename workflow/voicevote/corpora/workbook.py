"""The cells of an Excel workbook, as text."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

lazy import openpyxl

from voicevote.errors import InputError

ENDINGS = (".xlsx", ".xlsm")
OTHERS = (".xls", ".xlsb", ".ods", ".numbers")


def sheets(path: Path) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """Of each sheet that is shown, the numbers and trimmed cells of the rows that are not empty."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(
                BytesIO(path.read_bytes()), read_only=True, data_only=True
            )
    except (BadZipFile, KeyError, OSError) as error:
        raise InputError(f"{path} is no Excel workbook, or has a password: {error}") from error
    return {own.title: _rows(own) for own in book.worksheets if own.sheet_state == "visible"}


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state too few rows, and the rest would be lost
    for number, row in enumerate(sheet.iter_rows(), 1):
        if any(cells := list(map(_text, row))):
            yield number, cells


def _text(cell: Any) -> str:
    """A speaker who is shown as 007 may be stored as 7, with the format 000."""
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value) if value % 1 == 0:
            zeros = re.fullmatch("0+", cell.number_format or "")
            return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
        case value:
            return str(value).strip()
