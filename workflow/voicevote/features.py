"""Read an experiment's features back from the store."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote import parquet
from voicevote.store import Shelf


def load(index: str | Path, store: str | Path) -> dict[str, NDArray[np.float32]]:
    """Each voice's features (recordings x dimensions), with rows in the manifest's order.

    `index` is results/<name>/features/<converter>.parquet, and `store` is results/_store/features.
    """
    table = pd.read_parquet(index)
    shelf = Shelf(Path(store, parquet.about(Path(index))["shelf"]))
    vectors = {row["key"]: row["features"] for row in shelf.read(table.key)}
    return {
        str(voice): np.stack([vectors[key] for key in rows.key])
        for voice, rows in table.groupby("voice", sort=False)
    }
