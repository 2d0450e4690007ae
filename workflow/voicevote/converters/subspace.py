"""Conversion under the linear model x = A_Z z + A_G g: take the speaker's offset off the features.

All targets are then the same up to a shift, so there is one voice.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from voicevote.classifiers.base import Parameters
from voicevote.converters.base import Array, Converter

# How many recordings the training speakers' spread is worth, against a speaker's own.
SPREAD_PRIOR = 10


class Subspace(Converter):
    @staticmethod
    def learn(features: Array, speakers: NDArray[np.str_]) -> Parameters:
        """A one-way analysis of variance.

        `prior` is how many recordings the training mean is worth: variance within speakers over
        that between them, each averaged over the standardised dimensions.
        """
        centre, total = features.mean(axis=0), features.var(axis=0) + np.finfo(np.float32).tiny
        groups = [features[rows] for rows in _groups(speakers)]
        within = sum(len(own) * own.var(axis=0) for own in groups)
        within /= max(len(features) - len(groups), 1)
        among = sum(len(own) * np.square(own.mean(axis=0) - centre) for own in groups)
        among /= max(len(groups) - 1, 1)
        between = np.sum((among - within) / total) * len(groups) / len(features)
        prior = np.sum(within / total) / between if between > 0 else np.inf
        return {"centre": centre, "within": np.asarray(within), "prior": np.array([prior], float)}

    @staticmethod
    def adapt(features: Array, speakers: NDArray[np.str_], learnt: Parameters) -> Array:
        """Give every speaker the same mean and spread, as far as their recordings show theirs."""
        centre, within, prior = learnt["centre"], learnt["within"], learnt["prior"].item()
        adapted = np.empty_like(features)
        for rows in _groups(speakers):
            own, count = features[rows], len(rows)
            mean = centre + (own.mean(axis=0) - centre) * (count / (count + prior))
            ratio = np.divide(own.var(axis=0), within, out=np.ones_like(within), where=within > 0)
            spread = (count * ratio + SPREAD_PRIOR) / (count - 1 + SPREAD_PRIOR)
            adapted[rows] = (own - mean) / np.sqrt(spread)
        return adapted


def _groups(speakers: NDArray[np.str_]) -> Iterator[NDArray[np.intp]]:
    """Each speaker's rows."""
    _, codes, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    yield from np.split(np.argsort(codes, kind="stable"), counts.cumsum()[:-1])
