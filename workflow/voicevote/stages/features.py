"""Encode every original or converted recording whose features are not yet stored."""

import logging
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from voicevote import parquet, precisions, provenance, speech
from voicevote.digests import code_digest
from voicevote.encoders import FAMILIES, hub, loading
from voicevote.encoders.base import Encoder
from voicevote.networks import hardware
from voicevote.parallel import in_threads, progress
from voicevote.shards import WHOLE, Shard
from voicevote.store import Row, Shelf

log = logging.getLogger(__name__)


def run(
    manifest: Path,
    conversions: Path,
    encoder: Path,
    features: Path,
    centres: Path,
    audio_store: Path,
    store: Path,
    device: str,
    precision: str,
) -> None:
    """Write `features`: for each recording and voice, the key of its vector in the store.

    `centres` has each voice's mean vector, if there are several voices to compare.
    """
    shelf = fill(WHOLE, manifest, conversions, encoder, audio_store, store, device, precision)
    index = pd.read_parquet(conversions)
    means = _centres(index.dropna() if index.voice.nunique() > 1 else index[:0], shelf)
    parquet.write(features, index[["utterance", "voice", "key"]], shelf=shelf.folder.name)
    parquet.write(centres, means)


def fill(
    shard: Shard,
    manifest: Path,
    conversions: Path,
    encoder: Path,
    audio_store: Path,
    store: Path,
    device: str,
    precision: str,
) -> Shelf:
    described = provenance.read_json(encoder)
    module, _ = FAMILIES[described["family"]]
    precision = precisions.settle(device, precision, store, described["sha256"])
    place, dtype = hardware.choose(device, precision)
    shelf = Shelf.of(
        store,
        described["family"],
        code=code_digest(module),
        precision=str(dtype),
        **{key: described[key] for key in ("sha256", *loading.SETTINGS)},
    )
    table, index = pd.read_parquet(manifest), pd.read_parquet(conversions)
    table = table[table.content.map(shard.owns)]
    keys = index.key[index.utterance.isin(table.utterance)].dropna()
    todo = {key: None for key in keys if key not in shelf}
    if todo:
        # A recording per core is faster than all cores on each recording, and gives the same
        # features whatever the number of cores.
        torch.set_num_threads(1)
        folder = hub.locate(described["model"], described["revision"])
        model = loading.load(described, folder, place, dtype)
        converted = Shelf(audio_store / parquet.about(conversions)["shelf"])
        # Kernels are compiled for each length, so equal lengths should meet while theirs is cached.
        sources = speech.sources(table.sort_values("seconds"))
        ordered = [*(content for content in sources if content in todo), *todo]
        readers = speech.readers(ordered, sources, converted)
        rows = in_threads(partial(_encode, model), readers, hardware.workers(place))
        shelf.add(progress(rows, f"Encoding ({conversions.stem})", len(todo)))
    log.info("%s: encoded %d recordings.", conversions.stem, len(todo))
    return shelf


def _centres(index: pd.DataFrame, shelf: Shelf) -> pd.DataFrame:
    codes, voices = pd.factorize(index.voice)
    places = index.groupby("key").indices
    sums = [np.zeros(1)] * len(voices)
    for row in shelf.read(places):
        for voice in codes[places[row["key"]]]:
            sums[voice] = sums[voice] + row["features"]
    means = [total / count for total, count in zip(sums, np.bincount(codes), strict=True)]
    return pd.DataFrame({"voice": voices, "features": means})


def _encode(model: Encoder, task: tuple[str, speech.Reader]) -> Row:
    key, read = task
    return {"key": key, "features": loading.features(model, read())}
