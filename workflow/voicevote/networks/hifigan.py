"""HiFi-GAN (Kong et al. 2020), the vocoder of kNN-VC and of Diff-VC."""

from collections.abc import Sequence
from math import prod
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import SpeechT5HifiGan, SpeechT5HifiGanConfig

from voicevote.networks import layers, loading
from voicevote.networks.pieces import in_pieces

PIECE = 500
CONTEXT = 16  # frames that a sample can depend on, each way


class HifiGan(nn.Module):
    def __init__(self, width: int, rates: Sequence[int], projected_from: int | None) -> None:
        super().__init__()
        self.hop = prod(rates)
        self.lin_pre = nn.Linear(projected_from, width) if projected_from else nn.Identity()
        self.generator = SpeechT5HifiGan(
            SpeechT5HifiGanConfig(
                model_in_dim=width,
                upsample_rates=list(rates),
                upsample_kernel_sizes=[2 * rate for rate in rates],
                normalize_before=False,
            )
        )

    def forward(self, frames: Tensor) -> Tensor:
        """From batch x time x width to batch x samples."""
        return in_pieces(
            lambda start, stop: self.generator(self.lin_pre(frames[:, start:stop])),
            frames.shape[1],
            PIECE,
            CONTEXT,
            self.hop,
        )

    def accelerate(self, dtype: torch.dtype) -> None:
        """The first and last layers stay in float32: bfloat16 would round the samples to 8 bits."""
        ends = ("lin_pre", "conv_pre", "conv_post")
        layers.accelerate(self, lambda name: torch.float32 if name.endswith(ends) else dtype)


def load(
    file: Path, width: int, rates: Sequence[int], projected_from: int | None = None
) -> HifiGan:
    # transformers' class also holds statistics, which it is told not to use.
    state = {"generator.mean": torch.zeros(width), "generator.scale": torch.ones(width)}
    for name, tensor in loading.read(file, "generator").items():
        home = "" if name.startswith("lin_pre.") else "generator."
        state[home + name.replace("ups.", "upsampler.")] = tensor
    return loading.fill(lambda: HifiGan(width, rates, projected_from), state)
