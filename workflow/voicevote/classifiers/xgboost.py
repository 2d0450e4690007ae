"""Gradient-boosted trees, for a fixed number of rounds.

Encoder dimensions are many and redundant, so each round looks at only a few. XGBoost's own sampling
would still count histograms of them all, so it is shown those few as if there were no others.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xgboost
from scipy.special import ndtri, softmax

from voicevote.classifiers.base import Array, Labels, Parameters

DIMENSIONS = 64  # in a round
# Such small trees gain nothing from more threads, and the other cores have other classifiers.
BINNING: dict[str, Any] = {"max_bin": 16, "nthread": 1}
TREES = {"learning_rate": 0.3, "lambda": 10, "base_score": 0, **BINNING}


def boosted_trees(
    features: Array, labels: Labels, weights: Array, settings: Mapping[str, Any], seed: int
) -> list[Parameters]:
    rng, width = np.random.default_rng(seed), features.shape[1]
    columns = np.resize(rng.permutation(width), (settings["rounds"], min(width, DIMENSIONS)))
    truth = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    shape = {"num_feature": columns.shape[1], "num_target": truth.shape[1]}
    boosters = [xgboost.Booster(TREES | shape | {"max_depth": settings["depth"]}) for _ in weights]
    margins = np.zeros((len(weights), *truth.shape), np.float32)
    costs = weights[..., None].astype(np.float32)
    # Finding each dimension's own quantiles would take longer than growing the trees.
    normal = ndtri(np.linspace(0, 1, 100 * BINNING["max_bin"])[1:-1, None])
    bins = xgboost.QuantileDMatrix(normal.repeat(columns.shape[1], axis=1), **BINNING)
    for number, chosen in enumerate(columns):
        shown = features.take(chosen, axis=1)
        binned = xgboost.QuantileDMatrix(shown, ref=bins, **BINNING)
        for booster, own, cost in zip(boosters, margins, costs, strict=True):
            p = softmax(own, axis=1)
            booster.boost(binned, number, grad=cost * (p - truth), hess=cost * 2 * p * (1 - p))
            own += _round(booster, number, shown)
    return [
        {"trees": np.frombuffer(booster.save_raw("ubj"), np.uint8), "columns": columns}
        for booster in boosters
    ]


def score(parameters: Parameters, features: Array) -> Array:
    booster = xgboost.Booster(BINNING, model_file=bytearray(parameters["trees"].tobytes()))
    rounds = enumerate(parameters["columns"])
    return np.asarray(
        sum(_round(booster, n, features.take(chosen, axis=1)) for n, chosen in rounds)
    )


def _round(booster: xgboost.Booster, number: int, shown: Array) -> Array:
    margins: Array = booster.inplace_predict(
        shown, iteration_range=(number, number + 1), predict_type="margin", strict_shape=True
    )
    return margins
