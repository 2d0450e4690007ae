"""CSV files that are safe to open."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def write(path: Path, table: pd.DataFrame, text: Iterable[str] = ()) -> None:
    """The `text` columns are the user's own, which a spreadsheet must not take for formulas."""
    guarded = {
        name: table[name].astype(str).str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
        for name in text
    }
    table.assign(**guarded).to_csv(path, index=False)
