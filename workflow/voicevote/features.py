"""Read an experiment's features back from the store."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote import parquet
from voicevote.store import Shelf


def load(index: str | Path, store: str | Path) -> dict[str, NDArray[np.float32]]:
    """Each voice's features (recordings x dimensions), with rows in the manifest's order.

    A row is NaN where the voice does not take the recording.

    `index` is results/<name>/features/<converter>.parquet, and `store` is results/_store/features.
    """
    table = pd.read_parquet(index)
    shelf = Shelf(Path(store, parquet.about(Path(index))["shelf"]))
    codes, voices = pd.factorize(table.voice)
    # Rows are laid out voice by voice, so that each voice's matrix is a view and not a copy.
    places = table.iloc[np.argsort(codes, kind="stable")].groupby("key").indices
    matrix = np.empty((0, 0), np.float32)
    for row in shelf.read(places):
        if not matrix.size:
            matrix = np.full((len(table), len(row["features"])), np.nan, np.float32)
        matrix[places[row["key"]]] = row["features"]
    return dict(zip(voices, np.split(matrix, len(voices)), strict=True)) if len(voices) else {}
