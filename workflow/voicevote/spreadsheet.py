"""CSV files that are safe to open."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

import pandas as pd

from voicevote import atomic

FORMULA = r"^(?![-+]\d+(?:\.\d+)?\Z)([=+\-@\t\r])"  # a label such as -1 is only a number


def write(path: Path | TextIO, table: pd.DataFrame, text: Iterable[str] = ()) -> None:
    """The `text` columns are the user's own, which a spreadsheet must not take for formulas."""
    guarded = {
        name: table[name].astype(str).str.replace(FORMULA, r"'\1", regex=True) for name in text
    }
    with atomic.whole(path) if isinstance(path, Path) else nullcontext(path) as target:
        table.assign(**guarded).to_csv(target, index=False)
