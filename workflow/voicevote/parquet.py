"""Parquet files that are written whole or not at all, and that say what they are."""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

FORMAT = 1
KEY = b"voicevote"


def write(path: Path, table: pa.Table | pd.DataFrame, **about: object) -> None:
    """Write the table, with `about` and the format version as JSON in its metadata."""
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    table = table.replace_schema_metadata({KEY: json.dumps({"format": FORMAT, **about})})
    text = [field.name for field in table.schema if pa.types.is_large_string(field.type)]
    with whole(path) as partial:
        pq.write_table(table, partial, use_dictionary=text, write_page_checksum=True)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A place to write to, which takes the path's name once all went well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def about(path: Path) -> Mapping[str, Any]:
    metadata: Mapping[str, Any] = json.loads(pq.read_schema(path).metadata[KEY])
    return metadata
