"""Disentanglement and completeness of a matrix that says how much each latent tells of each factor.

They are those of Eastwood and Williams (2018), which MIDCI applies to mutual information.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import entr

from voicevote.disentanglement.sample import Matrix

EPSILON = 1e-11


@dataclass(frozen=True)
class Structure:
    matrix: Matrix  # latents x factors, not negative
    predict: Callable[[], Matrix] = field(repr=False)  # slow, and so only called when asked for

    @property
    def per_latent(self) -> Matrix:
        """Disentanglement: 1 for a latent that tells of one factor, and 0 if of all alike."""
        return _concentration(self.matrix)

    @property
    def per_factor(self) -> Matrix:
        """Completeness: 1 for a factor that one latent tells of, and 0 if all do alike."""
        return _concentration(self.matrix.T)

    @property
    def disentanglement(self) -> float:
        return _weighted(self.per_latent, self.matrix.sum(axis=1))

    @property
    def completeness(self) -> float:
        return _weighted(self.per_factor, self.matrix.sum(axis=0))

    @cached_property
    def informativeness_per_factor(self) -> Matrix:
        return self.predict()

    @property
    def informativeness(self) -> float:
        return float(self.informativeness_per_factor.mean())


def _concentration(rows: Matrix) -> Matrix:
    shares = (rows + EPSILON) / (rows + EPSILON).sum(axis=1, keepdims=True)
    return np.asarray(1 - entr(shares).sum(axis=1) / np.log(rows.shape[1])).clip(0)


def _weighted(values: Matrix, weights: Matrix) -> float:
    return float(values @ weights / weights.sum()) if weights.any() else 0.0
