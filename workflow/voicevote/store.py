"""The content-keyed store, which outlives Snakemake's outputs so that no row is computed twice.

A shelf is a folder of Parquet parts whose rows were all made by one recipe: the same code, settings
and weights. A row's key digests whatever else it depends on. Parts are only ever added, under
unique names, so jobs can share a shelf and a killed job keeps what it finished.
"""

import logging
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from voicevote import damage, ledger, parquet, provenance
from voicevote.digests import digest

PART_BYTES = 32 << 20
PART_SECONDS = 30

Row = dict[str, Any]
log = logging.getLogger(__name__)


class DamagedError(Exception):
    """A part's bytes are not those that were written."""


class Shelf:
    def __init__(self, folder: Path, recipe: Mapping[str, object] | None = None) -> None:
        self.folder = folder
        self.recipe = recipe
        self._parts: dict[str, Path] = {}
        for part in sorted(folder.glob("*.parquet")):
            try:
                keys = read(part, ["key"])["key"].to_pylist()
            except (DamagedError, FileNotFoundError) as error:
                log.warning("%s.", error)
            else:
                self._parts.update(dict.fromkeys(keys, part))

    @classmethod
    def of(cls, section: Path, name: str, **recipe: object) -> Shelf:
        """The shelf for this recipe. The name is for people who look into the store."""
        return cls(section / f"{name}-{digest(recipe)[:16]}", recipe)

    def __contains__(self, key: str) -> bool:
        ledger.used[self.folder].add(key)
        return key in self._parts

    def add(self, rows: Iterable[Row]) -> None:
        """Store rows as they come. Each has a `key`; arrays must be one-dimensional."""
        batches: list[pa.RecordBatch] = []
        size, since = 0, time.monotonic()
        try:
            for row in rows:
                batches.append(pa.RecordBatch.from_pylist([row]))
                size += batches[-1].nbytes
                if size > PART_BYTES or time.monotonic() - since > PART_SECONDS:
                    full, batches = batches, []
                    self._write(full)
                    size, since = 0, time.monotonic()
        finally:
            if batches:
                self._write(batches)

    def read(self, keys: Iterable[str], columns: Sequence[str] = ()) -> Iterator[Row]:
        """Each key's row, once, in storage order and with one part in memory at a time."""
        wanted: dict[Path, set[str]] = defaultdict(set)
        for key in keys:
            if key not in self:
                raise damage.lost(self.folder, f"{self.folder} has lost rows")
            wanted[self._parts[key]].add(key)
        for part, part_keys in sorted(wanted.items()):
            try:
                table = read(part, ["key", *columns] if columns else None)
            except (DamagedError, FileNotFoundError) as error:
                raise damage.lost(self.folder, str(error)) from error
            for index, key in enumerate(table["key"].to_pylist()):
                if key in part_keys:
                    part_keys.remove(key)
                    yield {name: _value(table[name][index]) for name in table.column_names}

    def scratch(self) -> IO[bytes]:
        """The system's temporary folder may be in memory, and is no place for personal data."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return TemporaryFile(dir=self.folder)

    def _write(self, batches: list[pa.RecordBatch]) -> None:
        table = pa.Table.from_batches(batches).combine_chunks()
        part = new_part(self.folder)
        parquet.write(part, table, recipe=self.recipe)
        self._parts.update(dict.fromkeys(table["key"].to_pylist(), part))


def new_part(shelf: Path) -> Path:
    return shelf / f"{uuid.uuid4().hex}.parquet"


def read(part: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """A damaged part is deleted, so that its rows count as missing from then on."""
    try:
        table = pq.ParquetFile(part, page_checksum_verification=True).read(columns)
        provenance.checked(part, table.schema.metadata[parquet.KEY])
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None):  # the disk or the network failed, and not the file
            raise
        part.unlink(missing_ok=True)
        raise DamagedError(f"{part} was damaged, and is deleted ({error})") from error
    return table


def _value(cell: pa.Scalar) -> Any:
    return cell.values.to_numpy() if isinstance(cell, pa.ListScalar) else cell.as_py()
