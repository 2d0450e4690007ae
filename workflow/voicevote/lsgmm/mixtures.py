"""The data, x = A_Z z + A_G g, and the family of scores that it has and that the networks learn."""

import math
from typing import NamedTuple

import torch
from torch import Generator, Tensor

from voicevote.lsgmm import DIMENSIONS
from voicevote.lsgmm.schedules import VARIANCE, Level

SAMPLES = 2000
CONTENT_RANGE, SPEAKER_RANGE = 0.5, 2.5  # of the clusters' centres, to each side of 0


class Subspace(NamedTuple):
    """Two equal Gaussian clusters, at centre ± offset in the coordinates of orthonormal columns."""

    basis: Tensor
    centre: Tensor
    offset: Tensor

    def coordinates(self, x: Tensor) -> Tensor:
        return self.basis.mT @ x

    def score(self, y: Tensor, level: Level) -> Tensor:
        """The gradient of the noised log density at these coordinates, in the whole space."""
        residual, offset = y - level.alpha * self.centre, self.offset
        precision = level.variance.reciprocal()
        side = (offset.mT @ residual * (level.alpha * precision)).tanh()
        return self.basis @ ((offset * (level.alpha * side) - residual) * precision)

    def draw(self, count: int, random: Generator) -> Tensor:
        """Coordinates."""
        sides = 2 * torch.randint(2, (*self.centre.shape[:-2], 1, count), generator=random) - 1
        spread = torch.randn((*self.centre.shape[:-1], count), generator=random)
        return self.centre + sides * self.offset + math.sqrt(VARIANCE) * spread


class Mixture(NamedTuple):
    content: Subspace
    speaker: Subspace

    def draw(self, count: int, random: Generator) -> Tensor:
        return self.join(self.content.draw(count, random), self.speaker.draw(count, random))

    def join(self, content: Tensor, speaker: Tensor) -> Tensor:
        return self.content.basis @ content + self.speaker.basis @ speaker

    def score(self, x: Tensor, level: Level) -> Tensor:
        content, speaker = (part.score(part.coordinates(x), level) for part in self)
        return content + speaker


def plane() -> Mixture:
    """One dataset in two dimensions: the content is across, and the speaker up."""
    across, up = torch.eye(2)[None].split(1, dim=-1)
    one = torch.ones(1, 1, 1)
    return Mixture(Subspace(across, 0 * one, one / 2), Subspace(up, 0 * one, one))


def drawn(datasets: int, random: Generator) -> Mixture:
    """Datasets in ten dimensions, each rotated at random."""
    content, speaker = rotations((datasets,), 2 * DIMENSIONS, random).chunk(2, dim=-1)
    return Mixture(
        clusters(content, CONTENT_RANGE, random), clusters(speaker, SPEAKER_RANGE, random)
    )


def clusters(basis: Tensor, reach: float, random: Generator) -> Subspace:
    shape = (2, len(basis), basis.shape[-1], 1)
    first, second = reach * (2 * torch.rand(shape, generator=random) - 1)
    return Subspace(basis, (first + second) / 2, (first - second) / 2)


def rotations(runs: tuple[int, ...], size: int, random: Generator) -> Tensor:
    """Uniformly distributed, for which QR's choice of signs must be undone."""
    q, r = torch.linalg.qr(torch.randn(*runs, size, size, generator=random))
    signed: Tensor = q * r.diagonal(dim1=-2, dim2=-1).sign()[..., None, :]
    return signed


def error(basis: Tensor, truth: Tensor) -> Tensor:
    """The squared distance between the two projections, for each dimension of the true one."""
    return (basis @ basis.mT - truth @ truth.mT).square().sum(dim=(-2, -1)) / truth.shape[-1]
