"""The CPC speech encoder (Rivière et al. 2020), whose frames TriAAN-VC converts."""

from pathlib import Path

import torch
from torch import Tensor, nn

from voicevote.networks import layers, loading
from voicevote.networks.pieces import in_pieces

WIDTH = 256
HOP = 160
SHAPES = [(10, 5, 3), (8, 4, 2), (4, 2, 1), (4, 2, 1), (4, 2, 1)]  # kernel, stride, padding
PIECE, CONTEXT = 1000, 3


class Cpc(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gEncoder = nn.Sequential()
        for index, shape in enumerate(SHAPES):
            self.gEncoder.add_module(
                f"conv{index}", nn.Conv1d(WIDTH if index else 1, WIDTH, *shape)
            )
            self.gEncoder.add_module(f"batchNorm{index}", _FrameNorm())
            self.gEncoder.add_module(f"relu{index}", nn.ReLU())
        self.gAR = nn.ModuleDict({"baseNet": nn.LSTM(WIDTH, WIDTH)})

    def forward(self, wave: Tensor) -> Tensor:
        """From samples to width x time."""
        local = in_pieces(
            # A sample more than these would make another frame.
            lambda start, stop: self.gEncoder(wave[None, None, start * HOP : (stop + 1) * HOP - 2]),
            (len(wave) + 1) // HOP,
            PIECE,
            CONTEXT,
        )
        frames, state = [], None
        for piece in local[0].T.split(PIECE):  # cuDNN takes at most 65,535 steps at once
            outputs, state = self.gAR["baseNet"](piece, state)
            frames.append(outputs)
        return torch.cat(frames).T

    def accelerate(self, dtype: torch.dtype) -> None:
        layers.accelerate(self)


class _FrameNorm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(1, WIDTH, 1))
        self.bias = nn.Parameter(torch.empty(1, WIDTH, 1))

    def forward(self, frames: Tensor) -> Tensor:
        return torch.addcmul(self.bias, standardise(frames, dim=1), self.weight)


def standardise(values: Tensor, dim: int) -> Tensor:
    """With the unbiased variance, unlike torch's own norms."""
    centred = values - values.mean(dim, keepdim=True)
    return centred / deviation(centred, dim)


def deviation(centred: Tensor, dim: int) -> Tensor:
    return (centred.square().sum(dim, keepdim=True) / (centred.shape[dim] - 1) + 1e-5).sqrt()


def load(file: Path) -> Cpc:
    return loading.fill(Cpc, loading.read(file, "weights"))
