"""The metrics that rest on which latents boosted trees use to predict a factor."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy import xgboost

from voicevote.disentanglement.sample import Levels, Matrix, Names, Sample
from voicevote.disentanglement.structure import Structure

ROUNDS = 100


class Decimation(NamedTuple):
    """Of one factor."""

    order: Levels  # the latents as they were removed, with the one that was left last
    scores: Matrix  # test R² with 0, 1, ... of them removed
    importances: Matrix  # removals x latents; NaN for a latent that is gone


def dci(latents: Any, factors: Any, categorical: Names = ()) -> Structure:
    """Informativeness is the test R², which for categories is that of their indicators."""
    fit, test, places = Sample.of(latents, factors, categorical).split()
    everything = np.arange(len(places))
    scores, importances = zip(
        *(_predict(fit, test, factor, everything) for factor in range(len(fit.categorical))),
        strict=True,
    )
    return Structure(np.transpose(importances)[places], lambda: np.array(scores))


def decimation(latents: Any, factors: Any, categorical: Names = ()) -> list[Decimation]:
    """For each factor, remove its most important latent and fit again, until one is left."""
    fit, test, places = Sample.of(latents, factors, categorical).split()
    results = []
    for factor in range(len(fit.categorical)):
        left, order, scores = np.arange(len(places)), [], []
        importances = np.full((len(left), len(left)), np.nan)
        for row in importances:
            score, row[left] = _predict(fit, test, factor, left)
            scores.append(score)
            order.append(np.nanargmax(row))
            left = left[left != order[-1]]
        results.append(
            Decimation(np.argsort(places)[order], np.array(scores), importances[:, places])
        )
    return results


def kendall(order: Sequence[int] | Levels, importances: Sequence[float] | Matrix) -> float:
    """The share of pairs of latents that the order and decreasing importance rank differently.

    Of latents that are as important, the one with the lower index counts as first.
    """
    ranks = np.argsort(np.argsort(np.negative(importances), kind="stable"))[np.asarray(order)]
    return float(np.triu(ranks[:, None] > ranks).sum() / (len(ranks) * (len(ranks) - 1) / 2))


def _predict(fit: Sample, test: Sample, factor: int, latents: Levels) -> tuple[float, Matrix]:
    """The test R² of XGBoost's default regressor, and each latent's share of its total gain."""
    taught, truth = fit.values[:, [factor]], test.values[:, [factor]]
    if fit.categorical[factor]:
        categories = np.union1d(taught, truth)
        taught, truth = (1.0 * (values == categories) for values in (taught, truth))
    else:  # trees do not split for a gain under 1e-6, whatever the unit
        taught, truth = ((v - taught.mean()) / (taught.std() or 1) for v in (taught, truth))
    booster = xgboost.train({}, xgboost.DMatrix(fit.latents[:, latents], taught), ROUNDS)
    found = booster.inplace_predict(test.latents[:, latents]).reshape(truth.shape)
    variance = truth.var(axis=0).sum()
    score = 1 - np.square(found - truth).mean(axis=0).sum() / variance if variance else np.nan
    used = booster.get_score(importance_type="total_gain")
    gains = np.array([np.sum(used.get(f"f{place}", 0.0)) for place in range(len(latents))])
    return float(score), gains / (gains.sum() or 1)
