"""Files that were cut short or spoilt after they were written are dropped, to be made again.

This runs at every start of Snakemake, and imports nothing heavy.
"""

import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from voicevote import atomic
from voicevote.errors import InputError

# In each section of the store, and an input of the jobs that use it: a new one reruns them.
MARKER = ".created"


def sweep(outputs: Iterable[Path], store: Path) -> Iterator[str]:
    """Drop those of the outputs and of the store's files that are cut short, and say so."""
    for file in [*outputs, *store.glob("*/*/*")]:
        if _cut_short(file):
            if file.is_relative_to(store):
                refill(file.parent)
            file.unlink(missing_ok=True)
            yield f"{file} was cut short. What it held is computed again when it is needed.\n"


def lost(shelf: Path, cause: str) -> InputError:
    refill(shelf)
    return InputError(f"{cause}. Run again, which computes only what is missing.")


def refill(shelf: Path) -> None:
    atomic.write_text(shelf.parent / MARKER, uuid.uuid4().hex)


def _cut_short(path: Path) -> bool:
    tests = {".parquet": _parquet, ".json": _json, ".safetensors": _tensors}
    if complete := tests.get(path.suffix):
        with suppress(FileNotFoundError), path.open("rb") as file:
            try:
                return not complete(file, os.fstat(file.fileno()).st_size)
            except ValueError:
                return True
    return False


def _parquet(file: BinaryIO, size: int) -> bool:
    file.seek(max(size - 4, 4))
    return file.read() == b"PAR1"


def _json(file: BinaryIO, size: int) -> bool:
    return bool(json.load(file))


def _tensors(file: BinaryIO, size: int) -> bool:
    header = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), size)))
    ends = [entry["data_offsets"][1] for entry in header.values() if "data_offsets" in entry]
    return bool(file.tell() + max(ends, default=0) == size)
