"""Reverse diffusion from the average voice to the target's."""

from collections.abc import Callable
from math import exp, sqrt
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks import layers, loading
from voicevote.networks.diffvc.average import AverageVoice
from voicevote.networks.diffvc.score import MULTIPLE, Score, masked

FIRST_RATE, LAST_RATE = 0.05, 20.0  # of the noise, which grows linearly in between
# Layers whose weights are read, to be multiplied into others.
FOLDED = (
    "postnet.init_conv",
    "postnet.res_block.block1.block.0",
    "postnet.res_block.res",
    "postnet.final_conv",
    "downs.0.0.block1.block.0",
    "downs.0.0.res_conv",
)


class Diffusion(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AverageVoice()
        self.decoder = nn.ModuleDict({"estimator": Score()})

    @property
    def score(self) -> Score:
        return self.decoder["estimator"]  # type: ignore[return-value]

    def conditions(self, reference: Tensor, embedding: Tensor, steps: int) -> Tensor:
        """All that conversion needs of a target, as batch x steps x 128."""
        average = self.encoder(reference)
        rows = [
            self.score.condition(
                average.lerp(reference, signal(time)), embedding, reference.new_tensor([time])
            )
            for time in times(steps)
        ]
        return torch.stack(rows, dim=1)

    def forward(
        self,
        mel: Tensor,
        average: Tensor,
        conditions: Tensor,
        sampler: str,
        noise: Callable[[torch.Size], Tensor],
    ) -> Tensor:
        """One source, and its average voice, in each of a batch of targets.

        `noise` gives standard normal values of the shape that it is asked for, for each target.
        """
        frames, steps = mel.shape[-1], conditions.shape[1]
        mel, average = (functional.pad(each, (0, -frames % MULTIPLE)) for each in (mel, average))
        state = masked(average.lerp(mel, signal(1)) + noise(mel.shape[1:]), frames)
        for time, condition in zip(times(steps), conditions.unbind(1), strict=True):
            keep, follow, spread = coefficients(sampler, time, 1 / steps)
            score = self.score(state, average, frames, condition, mel.new_tensor([time]))
            state = average + keep * (state - average) + follow * score
            state = masked(state - spread * noise(mel.shape[1:]), frames)
        return state[..., :frames]

    def accelerate(self, dtype: torch.dtype) -> None:
        """Only the U-Net's inner layers, which are 98 % of the work, take the chosen precision."""

        def precision(name: str) -> torch.dtype | None:
            inner = any(part in name for part in (".downs.", ".mid_", ".ups.", ".final_block."))
            if name.endswith(FOLDED):
                return None
            return dtype if inner and ".mlp." not in name else torch.float32

        layers.accelerate(self, precision)


def times(steps: int) -> list[float]:
    return [step / steps for step in range(steps, 0, -1)]


def signal(time: float) -> float:
    """How much of the source's difference from the average voice is left."""
    return exp(-(FIRST_RATE + (LAST_RATE - FIRST_RATE) * time / 2) * time / 2)


def coefficients(sampler: str, time: float, step: float) -> tuple[float, float, float]:
    """One step's factors for the state's difference from the average, the score and the noise."""
    rate = (FIRST_RATE + (LAST_RATE - FIRST_RATE) * time) * step
    now, then = signal(time), signal(time - step)
    ratio = now / then
    variance = (1 - then**2) * (1 - ratio**2) / (1 - now**2)
    return {
        "pf": (1 + rate / 2, rate / 2, 0.0),
        "em": (1 + rate / 2, rate, sqrt(rate)),
        "ml": (1 / ratio, (1 - ratio**2) / ratio, sqrt(variance)),
    }[sampler]


def load(file: Path) -> Diffusion:
    return loading.fill(Diffusion, loading.read(file))
