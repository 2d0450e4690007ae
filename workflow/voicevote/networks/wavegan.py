"""The generator of Parallel WaveGAN (Yamamoto et al. 2020), the vocoder of TriAAN-VC."""

from math import prod, sqrt
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks import layers, loading
from voicevote.networks.pieces import in_pieces

BANDS = 80
WIDTH = 64
LAYERS = 30
SCALES = (4, 4, 5, 2)
HOP = prod(SCALES)
NEARBY = 5  # frames that an upsampled value depends on
PIECE = 800
CONTEXT = 45  # frames that a sample can depend on, each way


class Condition(NamedTuple):
    """The upsampled log-mel as a product, so that each layer projects frames and not samples."""

    frames: Tensor  # batch x bands x time
    nearby: Tensor  # time x NEARBY: the frames that each frame's samples are made of
    shares: Tensor  # time x HOP x NEARBY

    def add_to(self, samples: Tensor, frames: Tensor) -> Tensor:
        """Upsample a projection of the frames, and add it in place."""
        for row, values in zip(samples.mT.unflatten(1, (-1, HOP)), frames.mT, strict=True):
            row.baddbmm_(self.shares, values[self.nearby])
        return samples


class WaveGan(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first_conv = nn.Conv1d(1, WIDTH, 1)
        self.upsample_net = _Upsampler()
        self.conv_layers = nn.ModuleList(_Layer(2 ** (index % 10)) for index in range(LAYERS))
        self.last_conv_layers = nn.Sequential(
            nn.ReLU(), nn.Conv1d(WIDTH, WIDTH, 1), nn.ReLU(), nn.Conv1d(WIDTH, 1, 1)
        )
        self.dtype = torch.float32

    def forward(self, mel: Tensor, noise: Tensor) -> Tensor:
        """From a normalised log-mel and standard normal noise (batch x samples) to samples."""
        return in_pieces(
            lambda start, stop: self._generate(
                mel[..., start:stop], noise[:, None, start * HOP : stop * HOP]
            ),
            mel.shape[-1],
            PIECE,
            CONTEXT,
            HOP,
        )

    def _generate(self, mel: Tensor, noise: Tensor) -> Tensor:
        condition = self.upsample_net(mel, self.dtype)
        hidden = self.first_conv(noise)
        total = torch.zeros_like(hidden)
        hidden = hidden.to(self.dtype)
        for layer in self.conv_layers:
            hidden, skip = layer(hidden, condition)
            total += skip
        samples: Tensor = self.last_conv_layers(total / sqrt(LAYERS))
        return samples[:, 0]

    def accelerate(self, dtype: torch.dtype) -> None:
        self.dtype = dtype
        layers.accelerate(self.conv_layers, lambda _: dtype)
        layers.accelerate(self, lambda name: None if "up_layers" in name else torch.float32)


class _Upsampler(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_in = nn.Conv1d(BANDS, BANDS, 5, bias=False)
        steps = nn.Sequential()
        for scale in SCALES:
            steps.append(nn.Upsample(scale_factor=(1, scale)))
            steps.append(nn.Conv2d(1, 1, (1, 2 * scale + 1), padding=(0, scale), bias=False))
        self.upsample = nn.ModuleDict({"up_layers": steps})

    def forward(self, mel: Tensor, dtype: torch.dtype) -> Condition:
        smooth = self.conv_in(functional.pad(mel, (2, 2), "replicate"))
        # All bands are filtered alike, so the response to every fifth frame gives their shares.
        time, comb = (torch.arange(size, device=mel.device) for size in (mel.shape[-1], NEARBY))
        combs = (time % NEARBY == comb[:, None]).float()
        shares = self.upsample["up_layers"](combs[None, None])[0, 0].T.unflatten(0, (-1, HOP))
        first = time[:, None] - NEARBY // 2
        nearby = (first + (comb - first) % NEARBY).clamp(0, len(time) - 1)
        return Condition(smooth, nearby, shares.to(dtype).contiguous())


class _Layer(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.conv = nn.Conv1d(WIDTH, 2 * WIDTH, 5, padding=2 * dilation, dilation=dilation)
        self.conv1x1_aux = nn.Conv1d(BANDS, 2 * WIDTH, 1, bias=False)
        self.conv1x1_out = nn.Conv1d(WIDTH, WIDTH, 1)
        self.conv1x1_skip = nn.Conv1d(WIDTH, WIDTH, 1)

    def forward(self, hidden: Tensor, condition: Condition) -> tuple[Tensor, Tensor]:
        both = condition.add_to(self.conv(hidden), self.conv1x1_aux(condition.frames))
        signal, gate = both.chunk(2, dim=1)
        gated = signal.tanh().mul_(gate.sigmoid())
        return self.conv1x1_out(gated).add_(hidden).mul_(sqrt(0.5)), self.conv1x1_skip(gated)


def load(file: Path) -> WaveGan:
    return loading.fill(WaveGan, loading.read(file, "model", "generator"))
