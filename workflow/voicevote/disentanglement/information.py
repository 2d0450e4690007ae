"""The metrics that rest on mutual information, in nats, between binned latents and factors."""

from typing import Any

import numpy as np
from scipy.special import entr
lazy import xgboost

from voicevote.disentanglement.sample import BINS, Levels, Matrix, Names, Sample
from voicevote.disentanglement.structure import Structure

MOST_ROUNDS, PATIENCE = 100, 5


def mutual_information(
    latents: Any, factors: Any, categorical: Names = (), bins: int = BINS
) -> tuple[Matrix, Matrix]:
    """The matrix (latents x factors), and each factor's entropy."""
    return _information(Sample.of(latents, factors, categorical), bins)


def mig(latents: Any, factors: Any, categorical: Names = (), bins: int = BINS) -> float:
    """The mutual information gap (Chen et al. 2018)."""
    matrix, entropy = mutual_information(latents, factors, categorical, bins)
    return float(gaps(matrix / entropy).mean())


def midci(latents: Any, factors: Any, categorical: Names = (), bins: int = BINS) -> Structure:
    """DCI on the share of each factor's entropy that each latent holds (Zhang et al.)."""
    sample = Sample.of(latents, factors, categorical)
    matrix, entropy = _information(sample, bins)
    return Structure(matrix / entropy, lambda: _informativeness(sample))


def modularity(latents: Any, factors: Any, categorical: Names = (), bins: int = BINS) -> float:
    """How nearly each latent tells of just one factor (Ridgeway and Mozer 2018)."""
    squares = mutual_information(latents, factors, categorical, bins)[0] ** 2
    told = squares[squares.any(axis=1)]
    others = (told.sum(axis=1) / told.max(axis=1) - 1) / (squares.shape[1] - 1)
    return float((1 - others).sum() / len(squares))


def gaps(matrix: Matrix) -> Matrix:
    """For each factor, its best latent's lead over the second."""
    second, best = np.sort(matrix, axis=0)[-2:]
    return np.asarray(best - second)


def _information(sample: Sample, bins: int) -> tuple[Matrix, Matrix]:
    factors = np.ascontiguousarray(sample.levels.T)
    entropy = np.array([_entropy(levels) for levels in factors])
    matrix = np.zeros((sample.latents.shape[1], len(factors)))
    for row, latent in zip(matrix, sample.latents.T, strict=True):
        edges = np.linspace(latent.min(), latent.max(), bins + 1)
        binned = np.searchsorted(edges[1:-1], latent, side="right")
        if edges[0] < edges[-1]:
            joint = [_entropy(levels * bins + binned) for levels in factors]
            row[:] = (_entropy(binned) + entropy - joint).clip(0)
    # What is left of a difference of entropies, where there is no information at all.
    return np.where(matrix < 1e-13, 0, matrix), entropy


def _entropy(levels: Levels) -> float:
    return float(entr(np.bincount(levels) / len(levels)).sum())


def _informativeness(sample: Sample) -> Matrix:
    """1 - H(factor | all latents) / H(factor), bounded from below by a classifier's test loss."""
    fit, test, _ = sample.split()
    stopping = np.arange(len(fit.latents)) % 5 == 0
    shares = []
    for count, taught, truth in zip(
        sample.levels.max(axis=0) + 1, fit.levels.T, test.levels.T, strict=True
    ):
        data, watched = (xgboost.DMatrix(fit.latents[r], taught[r]) for r in (~stopping, stopping))
        booster = xgboost.train(
            {"objective": "multi:softprob", "num_class": count, "max_depth": 3},
            data,
            MOST_ROUNDS,
            evals=[(watched, "stopping")],
            callbacks=[xgboost.callback.EarlyStopping(rounds=PATIENCE, save_best=True)],
            verbose_eval=False,
        )
        found = booster.inplace_predict(test.latents)[np.arange(len(truth)), truth]
        entropy = _entropy(truth)
        shares.append(1 + np.log(found).mean() / entropy if entropy else np.nan)
    return np.array(shares).clip(0)
