"""Read an experiment's features back from the store."""

from collections.abc import Collection, Iterator
from pathlib import Path
from threading import Lock
from typing import IO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote import parquet
from voicevote.store import Shelf

Matrix = NDArray[np.float32]


def load(
    index: str | Path,
    store: str | Path,
    voices: Collection[str] | None = None,
    utterances: Collection[str] | None = None,
) -> dict[str, Matrix]:
    """Each voice's features (recordings x dimensions), with rows in the manifest's order.

    A row is NaN where the voice does not take the recording. By default, all are read.

    `index` is results/<name>/features/<converter>.parquet, and `store` is results/_store/features.
    """
    table = _by_voice(Path(index))
    for column, wanted in {"voice": voices, "utterance": utterances}.items():
        table = table if wanted is None else table[table[column].isin(wanted)]
    matrix = np.empty((0, 0), np.float32)
    for places, vector in _vectors(table, Path(index), Path(store)):
        if not matrix.size:
            matrix = np.full((len(table), len(vector)), np.nan, np.float32)
        matrix[places] = vector
    names = table.voice.unique()
    return dict(zip(names, np.split(matrix, len(names)), strict=True)) if len(names) else {}


class Spool:
    """As `load`, but in a scratch file, so that only the voice in use takes memory."""

    def __init__(self, file: IO[bytes], index: Path, store: Path) -> None:
        table = _by_voice(index)
        self.file, self.places = file, table.groupby("voice").indices
        self.lock = Lock()
        self.absent = table.key.isna().to_numpy()
        for places, vector in _vectors(table, index, store):
            self.width, self.stride = len(vector), vector.nbytes
            for place in places:
                file.seek(place * self.stride)
                file.write(vector.tobytes())
        file.truncate(len(table) * self.stride)

    def __getitem__(self, voice: str) -> Matrix:
        places = self.places[voice]
        with self.lock:
            self.file.seek(places[0] * self.stride)
            values = np.fromfile(self.file, np.float32, len(places) * self.width)
        matrix = values.reshape(-1, self.width)
        matrix[self.absent[places]] = np.nan
        return matrix


def _by_voice(index: Path) -> pd.DataFrame:
    table = pd.read_parquet(index)
    return table.iloc[np.argsort(pd.factorize(table.voice)[0], kind="stable")]


def _vectors(
    table: pd.DataFrame, index: Path, store: Path
) -> Iterator[tuple[NDArray[np.intp], Matrix]]:
    """Each stored vector, after the rows of the table that it belongs in."""
    places = table.groupby("key").indices
    for row in Shelf(store / parquet.about(index)["shelf"]).read(places):
        yield places[row["key"]], row["features"]
