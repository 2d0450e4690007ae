"""How much a linear model can read of the speaker and of the label from some features."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import qr, solve, svd
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from voicevote import splits
from voicevote.classifiers.base import Array, Labels
from voicevote.classifiers.calibration import balanced_mean, log_loss

COMPONENTS = 64
ROWS_A_COMPONENT = 4
FOLDS = 5
SHRINKAGE = 0.01  # of a component's variance, added to that within the classes
REMOVALS = (0, 1, 2, 4, 8, 16, 32)


class Reading(NamedTuple):
    target: str
    removed: int  # components
    information: float  # a lower bound on the share of the entropy, with classes counting the same
    uar: float
    chance: float


class Probe:
    def __init__(self, speakers: pd.Series, labels: pd.Series, seed: int) -> None:
        """The label is tested on other speakers, and the speaker on their other recordings."""
        self.seed, self.speakers = seed, pd.factorize(speakers)[0]
        homes = splits.stratify(speakers, labels, min(FOLDS, speakers.nunique()), seed)
        takes = speakers.sample(frac=1, random_state=seed).groupby(speakers).cumcount()
        self.tasks = {
            "speaker": (self.speakers, takes[speakers.index].to_numpy() % FOLDS),
            "label": (pd.factorize(labels)[0], speakers.map(homes).to_numpy()),
        }

    def read(self, features: Array, removals: Sequence[int] = (0,)) -> Iterator[Reading]:
        """Without so many of the components that tell most of the speaker."""
        components = reduce(features, self.seed)
        removals = [count for count in removals if count < components.shape[1]]
        for target, (truth, folds) in self.tasks.items():
            scores = np.full((len(removals), len(truth), truth.max() + 1), -np.inf)
            for held in (folds == fold for fold in np.unique(folds) if np.ptp(folds)):
                taught = components[~held]
                order = np.argsort(_means(taught, self.speakers[~held])[1].var(axis=0))
                for own, count in zip(scores, removals, strict=True):
                    left = order[count:]
                    own[np.ix_(held, np.unique(truth[~held]))] = _discriminate(
                        taught[:, left], truth[~held], components[held][:, left]
                    )
            for own, count in zip(scores, removals, strict=True):
                yield Reading(target, count, *_judge(own, truth))


def reduce(features: Array, seed: int) -> Array:
    """The leading principal components of the standardised features, each of variance 1."""
    spread = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), np.inf)
    standard = (features - features.mean(axis=0)) / spread.astype(np.float32)
    count = max(min(COMPONENTS, len(features) // ROWS_A_COMPONENT), 1)
    basis = np.random.default_rng(seed).standard_normal((len(features), 2 * count), np.float32)
    for _ in range(2):
        basis, _ = qr(standard @ (standard.T @ basis), mode="economic")
    left, sizes, _ = svd(basis.T @ standard, full_matrices=False)
    kept = sizes[:count] > 1e-4 * sizes[0]
    return np.asarray(basis @ left[:, :count][:, kept] * np.sqrt(len(features)), np.float64)


def _means(rows: Array, classes: Labels) -> tuple[Array, Array]:
    """Each class's mean, and what is left of the rows."""
    _, codes = np.unique(classes, return_inverse=True)
    members = np.eye(codes.max() + 1)[codes]
    means = members.T @ rows / members.sum(axis=0)[:, None]
    return means, rows - means[codes]


def _discriminate(taught: Array, classes: Labels, asked: Array) -> Array:
    """Linear discriminant analysis."""
    means, rest = _means(taught, classes)
    within = rest.T @ rest / len(rest) + SHRINKAGE * np.eye(rest.shape[1])
    weights = solve(within, means.T, assume_a="pos")
    return np.asarray(asked @ weights - (means.T * weights).sum(axis=0) / 2)


def _judge(scores: Array, truth: Labels) -> tuple[float, float, float]:
    """On the rows whose class was there to learn, at the temperature that suits them best."""
    tried = np.isfinite(scores[np.arange(len(truth)), truth])
    classes, truth = np.unique(truth[tried], return_inverse=True)
    if len(classes) < 2:
        return np.nan, np.nan, np.nan
    scores = scores[tried][:, classes]
    loss = minimize_scalar(
        lambda sharpness: log_loss(softmax(np.exp(sharpness) * scores, axis=1), truth),
        bounds=(-10, 1),
        options={"xatol": 0.01},
    ).fun
    uar = balanced_mean(scores.argmax(axis=1) == truth, truth)
    return max(1 - loss / np.log(len(classes)), 0), uar, 1 / len(classes)
