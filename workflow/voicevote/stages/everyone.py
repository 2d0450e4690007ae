"""The manifest again, as a fixed split that trains on every speaker."""

from pathlib import Path

import pandas as pd

from voicevote import parquet, splits


def run(folded: Path, manifest: Path) -> None:
    parquet.write(manifest, pd.read_parquet(folded).assign(fold=splits.TRAIN), notes=[])
