"""Conversion by the predictor-corrector sampler of Song et al. (2021)."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Generator, Tensor

from voicevote.lsgmm.mixtures import Subspace
from voicevote.lsgmm.networks import Content
from voicevote.lsgmm.schedules import EARLIEST, Level, level

SIGNAL_TO_NOISE = 0.16


class Sampler(NamedTuple):
    content: Content
    speaker: Subspace
    schedules: Sequence[str]
    steps: int
    random: Generator

    @property
    def times(self) -> Tensor:
        return torch.linspace(1, EARLIEST, self.steps)

    def convert(self, source: Tensor, target: Tensor) -> Tensor:
        """`target` has the coordinates of each sample's new speaker."""
        return self._voiced(deque(self.states(source, target), maxlen=1)[0], target)

    @torch.no_grad()
    def states(self, source: Tensor, target: Tensor) -> Iterator[Tensor]:
        """The state at each of the times, and then the result, which has no noise added."""
        levels, spacing = level(self.schedules, self.times), (1 - EARLIEST) / (self.steps - 1)

        def noise(like: Tensor) -> Tensor:
            return torch.randn(like.shape[-2:], generator=self.random)

        def steered(x: Tensor, now: Level) -> tuple[Tensor, Tensor]:
            """Only with the speaker's part set at each move does a run end in the wanted one."""
            speaker = now.alpha * target + now.sigma * noise(target)
            x = self._voiced(x, speaker)
            return x, self.content(x, now, source) + self.speaker.score(speaker, now)

        x = mean = levels.alpha[..., :1] * source + levels.sigma[..., :1] * noise(source)
        for step in range(self.steps):
            now = Level(*(values[..., step, None] for values in levels))
            (x, score), w = steered(x, now), noise(x)
            yield x
            ratio = SIGNAL_TO_NOISE * _mean_norm(w) / _mean_norm(score)
            size = 2 * (1 - now.beta * spacing).clamp(min=0) * ratio**2
            x, score = steered(x + size * score + (2 * size).sqrt() * w, now)
            mean = x * (1 + now.beta * spacing / 2) + score * (now.gamma**2 * spacing)
            x = mean + now.gamma * spacing**0.5 * noise(x)
        yield mean

    def _voiced(self, x: Tensor, speaker: Tensor) -> Tensor:
        return x + self.speaker.basis @ (speaker - self.speaker.coordinates(x))


def _mean_norm(x: Tensor) -> Tensor:
    return x.square().sum(dim=-2, keepdim=True).sqrt().mean(dim=-1, keepdim=True)
