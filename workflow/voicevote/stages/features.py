"""Encode every original or converted recording whose features are not yet stored."""

import json
import logging
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError

from voicevote import audio, parquet
from voicevote.digests import code_digest
from voicevote.encoders import FAMILIES, hardware, hub
from voicevote.encoders.base import Encoder, Options
from voicevote.errors import InputError
from voicevote.parallel import in_threads, progress
from voicevote.store import Row, Shelf

Task = tuple[str, Callable[[], audio.Wave]]
log = logging.getLogger(__name__)


def run(
    manifest: Path,
    conversions: Path,
    encoder: Path,
    features: Path,
    audio_store: Path,
    store: Path,
    device: str,
    precision: str,
) -> None:
    """Write `features`: for each recording and voice, the key of its vector in the store."""
    described = json.loads(encoder.read_bytes())
    module, attribute = FAMILIES[described["family"]]
    place, dtype = hardware.choose(device, precision)
    shelf = Shelf.of(
        store,
        described["family"],
        code=code_digest(module),
        precision=str(dtype),
        **{key: described[key] for key in ("sha256", "layers", "padded")},
    )
    index = pd.read_parquet(conversions)
    todo = index[np.array([key not in shelf for key in index.key], bool)].drop_duplicates("key")
    if len(todo):
        # A recording per core is faster than all cores on each recording, and gives the same
        # features whatever the number of cores.
        torch.set_num_threads(1)
        folder = hub.locate(described["model"], described["revision"])
        options = Options(described["layers"], described["padded"], dtype, place)
        try:
            model: Encoder = getattr(import_module(module), attribute)(folder, options)
        except (SafetensorError, UnpicklingError) as error:
            raise InputError(
                f"The weights in {folder} cannot be loaded: they are damaged, or hold code."
            ) from error
        converted = Shelf(audio_store / parquet.about(conversions)["shelf"])
        rows = in_threads(
            partial(_encode, model), _tasks(todo, pd.read_parquet(manifest), converted)
        )
        shelf.add(progress(rows, f"Encoding ({conversions.stem})", len(todo)))
    log.info("%s: encoded %d recordings.", conversions.stem, len(todo))
    parquet.write(features, index[["utterance", "voice", "key"]], shelf=shelf.folder.name)


def _tasks(todo: pd.DataFrame, manifest: pd.DataFrame, converted: Shelf) -> Iterator[Task]:
    # Kernels are compiled for each length, so equal lengths should meet while theirs is cached.
    originals = (
        todo[~todo.converted]
        .merge(manifest[["utterance", "file", "seconds"]])
        .sort_values("seconds")
    )
    for key, file in zip(originals.key, originals.file, strict=True):
        yield key, partial(audio.read, Path(file), key)
    for row in converted.read(todo.key[todo.converted]):
        yield row["key"], partial(audio.unpack, row)


def _encode(model: Encoder, task: Task) -> Row:
    key, read = task
    vector = model.encode(read())
    if not np.isfinite(vector).all():
        raise InputError(
            "The encoder gave features that are not finite: its weights may be damaged."
        )
    return {"key": key, "features": vector}
