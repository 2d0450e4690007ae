"""The metrics that ask what a linear model can read off the latents."""

from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.metrics import roc_auc_score
lazy from sklearn.svm import LinearSVC

from voicevote.disentanglement.information import gaps
from voicevote.disentanglement.sample import Matrix, Names, Sample


def sap(latents: Any, factors: Any, categorical: Names = ()) -> float:
    """Separated attribute predictability (Kumar et al. 2018): the best single latent's lead.

    That is in squared correlation, or for categories in a linear SVM's test accuracy.
    """
    sample = Sample.of(latents, factors, categorical)
    scores = (_standard(sample.latents).T @ _standard(sample.values) / len(sample.latents)) ** 2
    if any(sample.categorical):
        fit, test, places = sample.split()
        for factor in np.flatnonzero(sample.categorical):
            taught, truth = fit.levels[:, factor], test.levels[:, factor]
            svm = LinearSVC(C=0.01, class_weight="balanced", dual=False)
            scores[:, factor] = [
                svm.fit(fit.latents[:, [n]], taught).score(test.latents[:, [n]], truth)
                if np.ptp(taught)
                else np.nan
                for n in places
            ]
    return float(gaps(scores).mean())


def explicitness(latents: Any, factors: Any, categorical: Names = ()) -> float:
    """A logistic regression's mean test AUC for each value against the rest. Chance is 0.5."""
    fit, test, _ = Sample.of(latents, factors, categorical).split()
    known, unseen = np.split(_standard(np.r_[fit.latents, test.latents]), [len(fit.latents)])
    areas = []
    for taught, truth in zip(fit.levels.T, test.levels.T, strict=True):
        if not (np.ptp(taught) and np.ptp(truth) and np.isin(truth, taught).any()):
            return np.nan
        model = LogisticRegression(max_iter=1000).fit(known, taught)
        columns = zip(model.classes_, model.predict_proba(unseen).T, strict=True)
        areas.append(np.mean([roc_auc_score(truth == c, p) for c, p in columns if c in truth]))
    return float(np.mean(areas))


def _standard(columns: Matrix) -> Matrix:
    """A constant column becomes zeros."""
    scale = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), np.inf)
    return np.asarray((columns - columns.mean(axis=0)) / scale)
