"""Swap a frozen network's layers for faster ones that compute the same."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks import tiled
from voicevote.networks.linear import Linear

Convolution = nn.Conv1d | nn.Conv2d | nn.ConvTranspose1d | nn.ConvTranspose2d


def accelerate(
    network: nn.Module, precision: Callable[[str], torch.dtype | None] = lambda _: torch.float32
) -> None:
    """Give each convolution and linear layer the precision for its name; None leaves it alone.

    Linear layers return float32. Convolutions return their own precision, and keep channels
    innermost in memory, which saves two transpositions each.
    """
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear | Convolution) and (dtype := precision(name)):
            network.set_submodule(name, _faster(layer, dtype))


def _faster(layer: nn.Linear | Convolution, dtype: torch.dtype) -> nn.Module:
    if isinstance(layer, nn.Linear):
        return _Product(layer, dtype)
    if dtype == torch.float32 and layer.weight.is_cpu and tiled.suits(layer):
        return tiled.Tiled(layer)
    return _Filter(layer, dtype)


class _Product(nn.Module):
    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.linear = Linear(layer.weight, layer.bias, dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear(inputs).float()


class _Filter(nn.Module):
    """Only images can be laid out channels last, so a sequence becomes one of height 1."""

    def __init__(self, layer: Convolution, dtype: torch.dtype) -> None:
        super().__init__()
        self.flat = layer.weight.ndim == 3
        self.weight = _image(layer.weight, dtype)
        self.convolve = partial(
            functional.conv_transpose2d if layer.transposed else functional.conv2d,
            bias=None if layer.bias is None else layer.bias.to(dtype),
            stride=(1, *layer.stride)[-2:],
            padding=(0, *layer.padding)[-2:],
            dilation=(1, *layer.dilation)[-2:],
            groups=layer.groups,
        )

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self.convolve(_image(inputs, self.weight.dtype), self.weight)
        return outputs[:, :, 0] if self.flat else outputs


def _image(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    image = tensor if tensor.ndim == 4 else tensor[:, :, None]
    # By way of a permutation, so that axes of length 1 get the strides of this layout too.
    last = image.permute(0, 2, 3, 1).to(dtype).contiguous()
    return last.flatten().view(last.shape).permute(0, 3, 1, 2)
