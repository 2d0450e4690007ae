"""Fit a converter's classifiers, one per fold and voice and one per fold on all voices."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from voicevote import converters, fits, parquet
from voicevote.classifiers import CLASSIFIERS, model
from voicevote.classifiers.base import Array, Mask
from voicevote.converters.base import ADAPTER, Converter
from voicevote.digests import code_digest
from voicevote.features import Spool
from voicevote.parallel import cores, in_threads, progress
from voicevote.shards import WHOLE, Shard
from voicevote.store import Row, Shelf

SHARED_BYTES = 200_000_000  # of features, in the fits that run at once

log = logging.getLogger(__name__)


def run(
    manifest: Path,
    voices: Path,
    features: Path,
    probabilities: Path,
    validation: Path,
    feature_store: Path,
    store: Path,
    converter: str,
    classifier: Mapping[str, Any],
    seed: int,
) -> None:
    planned, shelf = fill(
        WHOLE, manifest, voices, features, feature_store, store, converter, classifier, seed
    )
    table = pd.read_parquet(manifest)
    fits.write(probabilities, validation, table, voices, planned, shelf, converter)


def fill(
    shard: Shard,
    manifest: Path,
    voices: Path,
    features: Path,
    feature_store: Path,
    store: Path,
    converter: str,
    classifier: Mapping[str, Any],
    seed: int,
) -> tuple[list[fits.Fit], Shelf]:
    table = pd.read_parquet(manifest)
    adapter: type[Converter] = converters.find(converter)
    code = code_digest(__name__, adapter.__module__, CLASSIFIERS[classifier["kind"]][0])
    shelf = Shelf.of(
        store,
        classifier["kind"],
        code=code,
        features=parquet.about(features)["shelf"],
        classifier=classifier,
        seed=seed,
    )
    planned = fits.plan(table, voices, features)
    if todo := [fit for fit in shard.share(planned) if not fits.done(fit, table, shelf)]:
        with shelf.scratch() as file:
            vectors = Spool(file, features, feature_store)

            def row(fit: fits.Fit) -> Row:
                return fits.record(
                    fit, train(table, fit, vectors, adapter, classifier, seed), shelf
                )

            rows = _side_by_side(row, todo, len(table) * vectors.stride)
            shelf.add(progress(rows, f"Training ({converter})", len(todo)))
    log.info("%s: trained %d classifiers.", converter, len(todo))
    return planned, shelf


def _side_by_side(
    row: Callable[[fits.Fit], Row], todo: Sequence[fits.Fit], voice_bytes: int
) -> Iterator[Row]:
    """A fit for each core is faster than all cores on each fit, as far as memory allows."""
    for voices in sorted({len(fit.voices) for fit in todo}):
        alike = [fit for fit in todo if len(fit.voices) == voices]
        workers = max(1, min(cores(), len(alike), SHARED_BYTES // (voices * voice_bytes)))
        with threadpool_limits(cores() // workers, "blas"):
            yield from in_threads(row, alike, workers)


def train(
    table: pd.DataFrame,
    fit: fits.Fit,
    vectors: Spool,
    adapter: type[Converter],
    classifier: Mapping[str, Any],
    seed: int,
) -> fits.Outcome:
    """One classifier on all the given voices. Their training rows are in memory only once."""
    names, labels = np.unique(table.label.to_numpy(str), return_inverse=True)
    speakers = table.speaker.to_numpy(str)
    training, validation, test = fits.parts(table, fit.fold)
    learnt: dict[str, Array] = {}
    for number, voice in enumerate(fit.voices):
        view: Array = vectors[voice]
        own = adapter.learn(view[training], speakers[training])
        learnt |= {ADAPTER.format(number) + key: value for key, value in own.items()}
        view = adapter.adapt(view, speakers, own)
        if not number:
            taught, checked = (
                np.empty((len(fit.voices), rows.sum(), view.shape[1]), np.float32)
                for rows in (training, validation)
            )
            total = np.zeros_like(view[test])
        taught[number], checked[number] = view[training], view[validation]
        total += view[test]
        del view
    if not (taken := ~np.isnan(taught[..., 0]).all(axis=0)).all():
        taught, training = taught[:, taken], training.copy()
        training[training.nonzero()] = taken

    def speech(features: Array, rows: Mask) -> model.Speech:
        return model.Speech(features, labels[rows], speakers[rows], np.array(fit.targets))

    lesson = speech(taught, training)
    exam = speech(checked, validation) if validation.any() else None
    fitted = model.fit(lesson, exam, classifier, seed)
    held_out = np.full((len(table), len(names)), np.nan)
    places = np.eye(len(names))[fitted.model.classes]
    held_out[training if fitted.validated is lesson else validation] = fitted.probabilities @ places
    tested: Array = np.empty((0, len(names)))
    if test.any():
        tested = fitted.model.predict(total[None] / len(fit.voices), len(names))
    return fits.Outcome(tested, held_out, {**fitted.model.arrays(), **learnt}, fitted.c)
