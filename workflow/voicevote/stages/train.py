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
from voicevote.converters.base import Converter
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
    feature_store: Path,
    store: Path,
    converter: str,
    classifier: Mapping[str, Any],
    seed: int,
) -> None:
    """Write `probabilities`: a row per test recording and classifier, in the order of `labels`."""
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
        tested = predict_fold(table, fit.fold, views, fit.targets, adapter, classifier, seed)
        return {"key": fit.key, "probabilities": tested.ravel()}

    todo = [fit for fit in planned if fit.key not in shelf]
    shelf.add(map(row, progress(todo, f"Training ({converter})", len(todo))))
    log.info("%s: trained %d classifiers.", converter, len(todo))
    fits.write(probabilities, table, voices, planned, shelf, converter)


def predict_fold(
    table: pd.DataFrame,
    fold: str,
    views: list[Array],
    targets: list[str],
    adapter: type[Converter],
    classifier: Mapping[str, Any],
    seed: int,
) -> Array:
    """Probabilities for the fold's recordings from one classifier on all the given voices."""
    names, labels = np.unique(table.label.to_numpy(str), return_inverse=True)
    speakers = table.speaker.to_numpy(str)
    training, validation, test = fits.parts(table, fold)
    views = [adapter.adapt(view, speakers, training) for view in views]

    def speech(rows: Mask) -> model.Speech:
        rows = rows & np.any([~np.isnan(view[:, 0]) for view in views], axis=0)
        features = np.stack([view[rows] for view in views])
        return model.Speech(features, labels[rows], speakers[rows], np.array(targets))

    fitted = model.fit(
        speech(training), speech(validation) if validation.any() else None, classifier, seed
    )
    return fitted.predict(np.stack([view[test] for view in views]), len(names))
