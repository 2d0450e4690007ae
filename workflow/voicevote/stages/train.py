"""Fit a converter's classifiers, one per fold and voice and one per fold on all voices."""

import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from voicevote import converters, fits, parquet
from voicevote.classifiers import CLASSIFIERS, model
from voicevote.classifiers.base import Array, Mask
from voicevote.converters.base import ADAPTER, Converter
from voicevote.digests import code_digest
from voicevote.features import load
from voicevote.parallel import progress
from voicevote.store import Row, Shelf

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
    vectors = cache(lambda: load(features, feature_store))

    def row(fit: fits.Fit) -> Row:
        views = [vectors()[voice] for voice in fit.voices]
        return fits.record(fit, train(table, fit, views, adapter, classifier, seed), shelf)

    todo = [fit for fit in planned if fit.key not in shelf]
    shelf.add(map(row, progress(todo, f"Training ({converter})", len(todo))))
    log.info("%s: trained %d classifiers.", converter, len(todo))
    fits.write(probabilities, validation, table, voices, planned, shelf, converter)


def train(
    table: pd.DataFrame,
    fit: fits.Fit,
    views: list[Array],
    adapter: type[Converter],
    classifier: Mapping[str, Any],
    seed: int,
) -> fits.Outcome:
    """One classifier on all the given voices."""
    names, labels = np.unique(table.label.to_numpy(str), return_inverse=True)
    speakers = table.speaker.to_numpy(str)
    training, validation, test = fits.parts(table, fit.fold)
    learnt = [adapter.learn(view[training], speakers[training]) for view in views]
    views = [adapter.adapt(view, speakers, own) for view, own in zip(views, learnt, strict=True)]
    taken = np.any([~np.isnan(view[:, 0]) for view in views], axis=0)
    training, validation = training & taken, validation & taken

    def speech(rows: Mask) -> model.Speech:
        features = np.stack([view[rows] for view in views])
        return model.Speech(features, labels[rows], speakers[rows], np.array(fit.targets))

    taught = speech(training)
    fitted = model.fit(taught, speech(validation) if validation.any() else None, classifier, seed)
    held_out = np.full((len(table), len(names)), np.nan)
    places = np.eye(len(names))[fitted.model.classes]
    held_out[training if fitted.validated is taught else validation] = fitted.probabilities @ places
    tested: Array = np.empty((0, len(names)))
    if test.any():
        tested = fitted.model.predict(np.stack([view[test] for view in views]), len(names))
    adapters = {
        ADAPTER.format(n) + key: v for n, own in enumerate(learnt) for key, v in own.items()
    }
    return fits.Outcome(tested, held_out, {**fitted.model.arrays(), **adapters}, fitted.c)
