"""Fit a converter's classifiers, one per fold and voice and one per fold on all voices."""

import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from voicevote import converters, parquet, splits
from voicevote.classifiers import CLASSIFIERS, model
from voicevote.classifiers.base import Array, Mask
from voicevote.converters.base import Converter
from voicevote.digests import code_digest, digest
from voicevote.features import load
from voicevote.parallel import progress
from voicevote.store import Row, Shelf

COLUMNS = ["utterance", "fold", "voice", "pooled", "probabilities"]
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
    corpus = digest(*(table[name].tolist() for name in ("speaker", "label", "fold")))
    speech = {
        voice: digest(rows.key.fillna("").tolist())
        for voice, rows in pd.read_parquet(features).groupby("voice")
    }
    fits: list[tuple[str, str, pd.DataFrame]] = []
    for fold, chosen in pd.read_parquet(voices).groupby("fold", sort=False):
        singles = [chosen.iloc[[position]] for position in range(len(chosen))]
        for members in [*singles, chosen] if len(singles) > 1 else singles:
            key = digest(
                corpus, fold, [speech[voice] for voice in members.voice], members.speaker.tolist()
            )
            fits.append((key, str(fold), members))

    vectors = cache(lambda: load(features, feature_store))

    def fit(key: str, fold: str, members: pd.DataFrame) -> Row:
        views = [vectors()[voice] for voice in members.voice]
        tested = predict_fold(
            table, fold, views, members.speaker.tolist(), adapter, classifier, seed
        )
        return {"key": key, "probabilities": tested.ravel()}

    todo = [task for task in fits if task[0] not in shelf]
    shelf.add(fit(*task) for task in progress(todo, f"Training ({converter})", len(todo)))
    log.info("%s: trained %d classifiers.", converter, len(todo))

    labels = sorted(set(table.label))
    stored = {row["key"]: row["probabilities"] for row in shelf.read(key for key, _, _ in fits)}
    rows = [
        (utterance, fold, members.voice.iloc[0] if len(members) == 1 else None, len(members) > 1, p)
        for key, fold, members in fits
        for utterance, p in zip(
            table.utterance[table.fold == fold], stored[key].reshape(-1, len(labels)), strict=True
        )
    ]
    parquet.write(
        probabilities,
        pd.DataFrame(rows, columns=COLUMNS),
        converter=converter,
        enrolled=adapter.enrolled,
        labels=labels,
        notes=parquet.about(voices)["notes"],
    )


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
    test = (table.fold == fold).to_numpy()
    training = ~table.fold.isin(splits.untrained(fold)).to_numpy()
    validation = ~training & ~test
    views = [adapter.adapt(view, speakers, training) for view in views]

    def speech(rows: Mask) -> model.Speech:
        rows = rows & np.any([~np.isnan(view[:, 0]) for view in views], axis=0)
        features = np.stack([view[rows] for view in views])
        return model.Speech(features, labels[rows], speakers[rows], np.array(targets))

    fitted = model.fit(
        speech(training), speech(validation) if validation.any() else None, classifier, seed
    )
    return fitted.predict(np.stack([view[test] for view in views]), len(names))
