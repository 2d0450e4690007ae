"""Parquet files that are written whole or not at all, and that say what they are."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from voicevote import atomic, provenance

KEY = b"voicevote"


def write(path: Path, table: pa.Table | pd.DataFrame, **about: object) -> None:
    """Write the table, with `about`, the format and the provenance as JSON in its metadata."""
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    save(path, table.replace_schema_metadata({KEY: json.dumps(provenance.signed(about))}))


def save(path: Path, table: pa.Table) -> None:
    """Write the table with the metadata that it has."""
    text = [field.name for field in table.schema if pa.types.is_large_string(field.type)]
    with atomic.whole(path) as draft:
        pq.write_table(table, draft, use_dictionary=text, write_page_checksum=True)


def about(path: Path) -> Mapping[str, Any]:
    return provenance.checked(path, pq.read_schema(path).metadata[KEY])
