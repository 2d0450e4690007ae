"""The three stages of training, for all schedules, datasets and widths at once.

The runs share their draws of samples, times and noise, and nothing else: each ends where it would
alone.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from voicevote.lsgmm import losses, mixtures
from voicevote.lsgmm.losses import Batch
from voicevote.lsgmm.manifold import RiemannianAdam
from voicevote.lsgmm.mixtures import Mixture, Subspace
from voicevote.lsgmm.networks import Conditional, Content, Unconditional
from voicevote.lsgmm.sampler import Sampler
from voicevote.lsgmm.schedules import EARLIEST, level

REMATCH_STEPS = 50  # of a reverse run, which then serves for as many steps of training


class Recipe(NamedTuple):
    schedules: Sequence[str]
    datasets: int
    steps: int
    rate: float
    decay: bool
    batch: int
    rematch: float
    regulariser: float
    sampler: int
    targets: int
    seed: int


class Trainer:
    def __init__(self, recipe: Recipe, truth: Mixture | None = None) -> None:
        """Without a `truth`, it draws the recipe's datasets."""
        self.recipe, self.random = recipe, torch.Generator().manual_seed(recipe.seed)
        self.truth = truth or mixtures.drawn(recipe.datasets, self.random)
        self.data = self.truth.draw(mixtures.SAMPLES, self.random)
        self.runs = len(recipe.schedules), len(self.data)
        self.width = torch.tensor(self.truth.content.basis.shape[-1])

    def converters(self) -> tuple[Sampler, Sampler]:
        """Both models, at the true width.

        The conditional one starts from the label's basis. From a random one it finds the subspace,
        but often with other axes than the label's, which mirrors the content.
        """
        speaker = self.speaker()
        first = self.fit(self.new_content(self.width), speaker)
        second = self.fit(Conditional(first.basis.detach(), self.width, first.basis), speaker)
        steps = self.recipe.sampler
        return self._sampler(first, speaker, steps), self._sampler(second, speaker, steps)

    def speaker(self) -> Subspace:
        """Trained on the regulariser alone, and then frozen."""
        network = self.new_speaker(self.runs)
        list(self.descend([network], lambda: losses.regulariser(network.subspace, self.batch())))
        return Subspace(*(part.detach() for part in network.subspace))

    def fit(self, content: Content, speaker: Subspace, haste: float = 1) -> Content:
        revisited, weight = self._revisited(content, speaker), self.recipe.rematch

        def loss() -> Tensor:
            own = losses.denoising(content, speaker, self.batch())
            return (
                own + weight * losses.denoising(content, speaker, next(revisited))
                if weight
                else own
            )

        list(self.descend([content], loss, haste))
        return content.requires_grad_(False)

    def descend(
        self, networks: Iterable[nn.Module], loss: Callable[[], Tensor], haste: float = 1
    ) -> Iterator[int]:
        """Yields the number of steps taken, from 0. `haste` multiplies a rate that decays."""
        steps, rate = self.recipe.steps, self.recipe.rate
        parameters = nn.ModuleList(networks).parameters()
        optimiser = RiemannianAdam(parameters, rate, stabilize=min(steps, 250))
        for step in range(steps):
            yield step
            if self.recipe.decay:
                optimiser.param_groups[0]["lr"] = (
                    haste * rate * (1 + math.cos(math.pi * step / steps)) / 2
                )
            optimiser.zero_grad()
            loss().sum().backward()
            optimiser.step()
        yield steps

    def batch(self) -> Batch:
        clean = self._samples()
        times = EARLIEST + (1 - EARLIEST) * torch.rand(clean.shape[-1], generator=self.random)
        now = level(self.recipe.schedules, times)
        noise = torch.randn(clean.shape[-2:], generator=self.random)
        noised = now.alpha * clean + now.sigma * noise
        return Batch(clean, noised, noise, now, self.truth.speaker.coordinates(noised))

    def new_speaker(self, runs: tuple[int, ...]) -> Unconditional:
        """Its clusters start along the first principal axis; at random, some runs miss them."""
        seen = self.truth.speaker.coordinates(self.data)
        centre = seen.mean(dim=-1, keepdim=True)
        variances, axes = torch.linalg.eigh((seen - centre) @ (seen - centre).mT / seen.shape[-1])
        offset = axes[..., -1:] * variances[..., None, -1:].sqrt()
        width = torch.tensor(seen.shape[-2])
        return Unconditional(Subspace(self.columns(width, runs), centre, offset), width)

    def new_content(self, widths: Tensor) -> Unconditional:
        columns = self.columns(widths)
        offset = 0.1 * torch.randn(columns[..., :1, :].mT.shape, generator=self.random)
        return Unconditional(Subspace(columns, 0 * offset, offset), widths)

    def columns(self, widths: Tensor, runs: tuple[int, ...] = ()) -> Tensor:
        """A random basis for each run."""
        runs = torch.broadcast_shapes(widths.shape, runs or self.runs)
        return mixtures.rotations(runs, self.data.shape[-2], self.random)[..., : int(widths.max())]

    def _samples(self) -> Tensor:
        order = torch.randperm(mixtures.SAMPLES, generator=self.random)
        return self.data[..., order[: self.recipe.batch]]

    def _sampler(self, content: Content, speaker: Subspace, steps: int) -> Sampler:
        return Sampler(content, speaker, self.recipe.schedules, steps, self.random)

    def _revisited(self, content: Content, speaker: Subspace) -> Iterator[Batch]:
        """Batches from the model's own reverse runs, through which no gradient flows."""
        sampler = self._sampler(content, speaker, REMATCH_STEPS)
        while True:
            clean = self._samples()
            *states, _ = sampler.states(clean, self.truth.speaker.coordinates(clean))
            stacked, samples = torch.stack(torch.broadcast_tensors(*states), -1), clean.shape[-1]
            for moments in torch.randint(
                len(states), (len(states), samples), generator=self.random
            ):
                now = level(self.recipe.schedules, sampler.times[moments])
                noised = stacked[..., torch.arange(samples), moments]
                noise = (noised - now.alpha * clean) / now.sigma
                yield Batch(clean, noised, noise, now, self.truth.speaker.coordinates(noised))
