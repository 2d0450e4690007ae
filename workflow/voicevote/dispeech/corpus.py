"""The grid of vowels, as Parquet shards with a row for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from voicevote import parquet, provenance
from voicevote.dispeech import FACTORS, SIDE

Numbers = NDArray[np.int64]


def chosen(values: int, count: int, seed: int) -> Numbers:
    """The numbers of so many of the grid's vowels, ascending."""
    return sample(values ** len(FACTORS), count, seed)


def sample(total: int, count: int, seed: int) -> Numbers:
    return np.sort(np.random.default_rng(seed).permutation(total)[:count])


def factors(numbers: Numbers, values: int) -> pd.DataFrame:
    """Each factor's value and its index. The last factor varies fastest."""
    indices = dict(zip(FACTORS, np.unravel_index(numbers, [values] * len(FACTORS)), strict=True))
    levels = {name: np.linspace(*ends, values).astype(int) for name, ends in FACTORS.items()}
    return pd.DataFrame(
        {
            "vowel": numbers,
            **{name: levels[name][own] for name, own in indices.items()},
            **{f"{name}_index": own for name, own in indices.items()},
        }
    )


def column(arrays: NDArray[np.generic]) -> pa.Array:
    """Each array, flattened, as a row."""
    return pa.FixedSizeListArray.from_arrays(pa.array(arrays.ravel()), arrays[0].size)


def read(
    shards: Sequence[Path], scale: Path, places: Numbers | None = None
) -> tuple[pd.DataFrame, NDArray[np.float16]]:
    """The factors' indices and the images, from 0 to 1, of all rows or of these ascending ones."""
    about = provenance.read_json(scale)
    low, high = about["minimum"], about["maximum"]
    places = np.arange(about["vowels"]) if places is None else places
    images = np.empty((len(places), SIDE, SIDE), np.float16)
    indices, start = [], 0
    for batch in _batches(shards):
        first, last = places.searchsorted([start, start + len(batch)])
        rows = batch.take(places[first:last] - start)
        found = rows["log_mel"].flatten().to_numpy().reshape(-1, SIDE, SIDE)
        images[first:last] = (found.astype(np.float32) - low) / (high - low)
        indices.append(np.column_stack([rows[f"{name}_index"] for name in FACTORS]))
        start += len(batch)
    return pd.DataFrame(np.concatenate(indices), columns=list(FACTORS)), images


def _batches(shards: Sequence[Path]) -> Iterator[pa.RecordBatch]:
    columns = ["log_mel", *(f"{name}_index" for name in FACTORS)]
    for shard in shards:
        parquet.about(shard)  # which refuses a later release's
        file = pq.ParquetFile(shard, page_checksum_verification=True)
        yield from file.iter_batches(1024, columns=columns)
