"""Latents and factors from a user's CSV or Parquet file."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from voicevote.corpora import table
from voicevote.corpora.base import BLANK
from voicevote.errors import InputError, refuse


def read(
    path: Path,
    factors: Sequence[str],
    categorical: Sequence[str],
    latents: Sequence[str],
    encoding: str,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Names are in lower case. `latents` are patterns; without them, all other numbers are."""
    cells = _parquet(path) if path.suffix.lower() == ".parquet" else _csv(path, factors, encoding)
    others = [name for name in cells if name not in factors]
    matches = {p: [n for n in others if n == p or fnmatchcase(n, p)] for p in latents or ["*"]}
    absent = [*(n for n in factors if n not in cells), *(p for p in latents if not matches[p])]
    listed = ", ".join(cells.columns[:20])
    refuse(str(path), [f"it has no column {name!r}; its first are {listed}" for name in absent])
    chosen = dict.fromkeys(name for names in matches.values() for name in names)
    columns: dict[str, pd.Series] = {}
    problems: list[str] = []
    for name in [*factors, *chosen]:
        if name in categorical:
            columns[name] = cells[name]
            continue
        numbers, text = _numbers(cells[name])
        # A column of text is a category, or no latent. One that is mostly numbers has a fault.
        if text and name in factors:
            columns[name] = cells[name]
        elif not text or latents:
            columns[name] = numbers
            problems += _faults(name, cells[name], numbers, name in factors)
    refuse(str(path), problems)
    found = pd.DataFrame(columns)
    return found.drop(columns=list(factors)), found[list(factors)]


def _csv(path: Path, factors: Sequence[str], encoding: str) -> pd.DataFrame:
    entries = list(table.rows(path, encoding, factors))
    problems = [entry for entry in entries if isinstance(entry, str)]
    refuse(str(path), problems or ["it has no rows"] * (not entries))
    rows = dict(entry for entry in entries if not isinstance(entry, str))
    return pd.DataFrame(list(rows.values()), list(rows))


def _parquet(path: Path) -> pd.DataFrame:
    """A column of vectors, `z`, becomes the columns `z_0`, `z_1` and so on."""
    try:
        stored = pd.read_parquet(path)
    except pa.ArrowInvalid as error:
        raise InputError(f"{path} is not a Parquet file: {error}") from error
    stored = stored.reset_index(drop=stored.index.names == [None])
    parts = [
        pd.DataFrame(column.map(lambda v: [] if v is None else v).tolist()).add_prefix(f"{name}_")
        if len(column) and isinstance(column.iloc[0], np.ndarray)
        else column
        for name, column in stored.items()
    ]
    cells = pd.concat(parts, axis=1).rename(columns=lambda name: str(name).strip().casefold())
    repeated = cells.columns[cells.columns.duplicated()]
    refuse(str(path), [f"the column {name!r} appears more than once" for name in repeated])
    return cells.set_axis([f"row {number}" for number in range(1, len(cells) + 1)])


def _numbers(cells: pd.Series) -> tuple[pd.Series, bool]:
    """NaN where a cell is no number, and whether most that are not blank are text."""
    if cells.dtype.kind in "iuf":
        return cells.astype(float), False
    words = cells.astype(str).fillna("").str.casefold()
    numbers = pd.to_numeric(words.str.replace(",", "."), errors="coerce")
    return numbers, 2 * numbers.count() <= (~words.isin(BLANK)).sum()


def _faults(name: str, cells: pd.Series, numbers: pd.Series, factor: bool) -> Iterator[str]:
    advice = "; if it names categories, list it under --categorical" * factor
    for origin, cell in cells[~np.isfinite(numbers)].head(3).items():
        yield f"{origin}: {name} is {cell!r}, and not a finite number{advice}"
