"""Convolutions in as few as a quarter of the multiplications, for processors that must use float32.

Each tile of the input is transformed so that the convolution becomes one product of channel
matrices per coefficient, and the results are transformed back (Winograd 1980; Lavin and Gray 2016).
"""

from functools import cache
from typing import NamedTuple, TypeGuard

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

POINTS = (0, 2 / 3, -2 / 3, 3 / 2, -3 / 2)  # and infinity; small integers would round more
LEAST_WORK = 200  # multiplications for each value that is read or written
TILES = 256  # at a time, so that their coefficients stay in the processor's cache

Matrix = NDArray[np.floating]


class Algorithm(NamedTuple):
    """Along one axis, a tile's outputs are `back @ ((kernel @ weights) * (forth @ inputs))`."""

    forth: Matrix
    kernel: Matrix
    back: Matrix


def suits(layer: nn.Module) -> TypeGuard[nn.Conv1d | nn.Conv2d]:
    """Whether it is a convolution that keeps its input's size and would repay the transforms."""
    if not isinstance(layer, nn.Conv1d | nn.Conv2d):
        return False
    size, dilation = layer.kernel_size[0], layer.dilation[0]
    return (
        (isinstance(layer, nn.Conv1d) or (*layer.kernel_size, *layer.dilation) == (3, 3, 1, 1))
        and size in range(3, 12, 2)
        and set(layer.padding) == {size // 2 * dilation}
        and set(layer.stride) == {layer.groups} == {1}
        and layer.weight.numel() >= LEAST_WORK * (layer.in_channels + layer.out_channels)
    )


class Tiled(nn.Module):
    """Its outputs have their channels innermost in memory."""

    def __init__(self, layer: nn.Conv1d | nn.Conv2d) -> None:
        super().__init__()
        weight = layer.weight if layer.weight.ndim == 4 else layer.weight[..., None]
        rows, columns = map(algorithm, weight.shape[2:])
        self.forth, kernel, self.back = (
            weight.new_tensor(np.kron(*pair)) for pair in zip(rows, columns, strict=True)
        )
        self.weight = torch.einsum("pk,oik->pio", kernel, weight.flatten(2)).contiguous()
        self.bias = weight.new_zeros(len(weight)) if layer.bias is None else layer.bias
        self.tile = len(rows.back), len(columns.back)
        self.margin = weight.shape[2] // 2, weight.shape[3] // 2
        self.dilation = layer.dilation[0]

    def forward(self, inputs: Tensor) -> Tensor:
        last = inputs.movedim(1, -1)
        if inputs.ndim == 4:
            return self._convolve(last).movedim(-1, 1)
        # Folded into rows as long as the dilation, a sequence is filtered down each column.
        length = last.shape[1]
        if length % self.dilation:
            last = functional.pad(last, (0, 0, 0, -length % self.dilation))
        outputs = self._convolve(last.unflatten(1, (-1, self.dilation)))
        return outputs.flatten(1, 2)[:, :length].mT

    def _convolve(self, images: Tensor) -> Tensor:
        """Batch x height x width x channels."""
        batch, height, width, channels = images.shape
        (tall, wide), (above, beside) = self.tile, self.margin
        down, across = -(-height // tall), -(-width // wide)
        margins = (beside, beside + -width % wide, above, above + -height % tall)
        padded = functional.pad(images, (0, 0, *margins))
        tiles = padded.unfold(1, tall + 2 * above, tall).unfold(2, wide + 2 * beside, wide)
        outputs = images.new_empty(batch, down, tall, across, wide, len(self.bias))
        blocks = max(1, min(down, down * across // TILES))
        for sources, results in zip(tiles, outputs, strict=True):
            for source, result in zip(
                sources.tensor_split(blocks), results.tensor_split(blocks), strict=True
            ):
                values = source.permute(3, 4, 0, 1, 2).reshape(self.forth.shape[1], -1)
                mixed = (self.forth @ values).unflatten(1, (-1, channels)) @ self.weight
                values = (self.back @ mixed.flatten(1)).view(tall, wide, len(source), across, -1)
                torch.add(values.permute(2, 0, 3, 1, 4), self.bias, out=result)
        return outputs.flatten(3, 4).flatten(1, 2)[:, :height, :width]


@cache
def algorithm(size: int) -> Algorithm:
    """For a kernel of this size. Polynomials cost least, but in longer kernels round too much."""
    if size == 1:
        return Algorithm(np.eye(1), np.eye(1), np.eye(1))
    return _polynomial(size) if size == 3 else _fourier(size)


def _polynomial(size: int) -> Algorithm:
    """Toom-Cook, transposed."""

    def evaluate(terms: int) -> Matrix:
        return np.vstack([np.vander(POINTS, terms, increasing=True), np.eye(terms)[-1]])

    count = len(POINTS) + 1
    return Algorithm(np.linalg.inv(evaluate(count)).T, evaluate(size), evaluate(count - size + 1).T)


def _fourier(size: int) -> Algorithm:
    """Overlap-save, with three real products for each complex one."""
    count = 3 * size + 1  # which is even
    waves = np.fft.rfft(np.eye(count), axis=0)
    kernel, back = waves[:, :size].conj(), waves[:, : count - size + 1] * 2 / count
    back[[0, -1]] /= 2  # these two frequencies are real, and have no mirror image
    real, rest = [0, -1], slice(1, -1)
    x, w, y = waves[rest], kernel[rest], back[rest]
    return Algorithm(
        np.vstack([waves[real].real, x.real + x.imag, x.real, x.imag]),
        np.vstack([kernel[real].real, w.real, w.imag - w.real, w.real + w.imag]),
        np.vstack([back[real].real, y.real + y.imag, y.imag, -y.real]).T,
    )
