"""The score networks, whose bases lie on the Stiefel manifold."""

import torch
from torch import Tensor, nn

from voicevote.lsgmm.manifold import ManifoldParameter, Stiefel
from voicevote.lsgmm.mixtures import Subspace
from voicevote.lsgmm.schedules import Level


class Basis(nn.Module):
    """Runs of different widths share a tensor, and leave its later columns unused."""

    def __init__(self, columns: Tensor, widths: Tensor) -> None:
        super().__init__()
        self.columns = ManifoldParameter(columns.clone(), Stiefel())
        self.used = (torch.arange(columns.shape[-1]) < widths[..., None, None]).to(columns.dtype)

    @property
    def basis(self) -> Tensor:
        basis: Tensor = self.columns * self.used
        return basis


class Unconditional(Basis):
    """The score of two clusters in a subspace, all of which it learns."""

    def __init__(self, start: Subspace, widths: Tensor) -> None:
        super().__init__(start.basis, widths)
        # No gradient reaches an unused coordinate that starts at 0.
        runs = start.basis[..., :1, :].mT.shape
        self.centre = nn.Parameter((start.centre * self.used.mT).expand(runs).clone())
        self.offset = nn.Parameter((start.offset * self.used.mT).expand(runs).clone())

    @property
    def subspace(self) -> Subspace:
        return Subspace(self.basis, self.centre, self.offset)

    def forward(self, x: Tensor, level: Level, clean: Tensor) -> Tensor:
        subspace = self.subspace
        return subspace.score(subspace.coordinates(x), level)


class Conditional(Basis):
    """The score of one cluster, around the label: the clean sample's coordinates in `labelling`."""

    def __init__(self, columns: Tensor, widths: Tensor, labelling: Tensor) -> None:
        super().__init__(columns, widths)
        self.labelling = labelling.detach()

    def forward(self, x: Tensor, level: Level, clean: Tensor) -> Tensor:
        basis, label = self.basis, self.labelling.mT @ clean
        return basis @ ((level.alpha * label - basis.mT @ x) / level.variance)


Content = Unconditional | Conditional
