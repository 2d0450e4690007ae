"""Measure a large corpus's recordings in shards, before any voice is chosen from the measures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from voicevote import converters, provenance
from voicevote.shards import Shard
from voicevote.stages.convert import clips_of


def fill(
    shard: Shard,
    manifest: Path,
    store: Path,
    converter: str,
    checkpoints: Path | None = None,
    neural: Mapping[str, Any] | None = None,
) -> None:
    table = pd.read_parquet(manifest)
    files = provenance.read_json(checkpoints)["converters"][converter] if checkpoints else None
    model = converters.make(converter, files, neural=neural)
    clips_of(table[table.content.map(shard.owns)], model, converter, store)
