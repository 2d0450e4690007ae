"""Gradient-boosted trees, for a fixed number of rounds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xgboost

from voicevote.classifiers.base import Array, Labels, Parameters

BINS = 16
# Encoder dimensions are many and redundant, so each tree looks at only some.
DIMENSIONS_PER_TREE = 128


def boosted_trees(
    features: Array, labels: Labels, weights: Array, settings: Mapping[str, Any], seed: int
) -> list[Parameters]:
    parameters = {
        "objective": "multi:softprob",
        "num_class": int(labels.max()) + 1,
        "max_depth": settings["depth"],
        "max_bin": BINS,
        "learning_rate": 0.2,
        "colsample_bytree": min(1.0, DIMENSIONS_PER_TREE / features.shape[1]),
        "seed": seed,
    }
    scorers: list[Parameters] = []
    for row in weights:
        kept = row > 0
        data = xgboost.QuantileDMatrix(features[kept], labels[kept], weight=row[kept], max_bin=BINS)
        booster = xgboost.train(parameters, data, settings["rounds"])
        scorers.append({"trees": np.frombuffer(booster.save_raw("ubj"), np.uint8)})
    return scorers


def score(parameters: Parameters, features: Array) -> Array:
    booster = xgboost.Booster(model_file=bytearray(parameters["trees"].tobytes()))
    margins: Array = booster.inplace_predict(features, predict_type="margin", strict_shape=True)
    return margins
