"""What the average-voice encoder and the score network are both built from."""

import torch
from torch import Tensor, nn
from torch.nn import functional

GROUPS = 8


class Block(nn.Module):
    def __init__(self, before: int, after: int, kernel: int) -> None:
        super().__init__()
        self.block = nn.Sequential(
            nn.Conv2d(before, after, kernel, padding=kernel // 2), nn.GroupNorm(GROUPS, after)
        )

    def forward(self, image: Tensor) -> Tensor:
        return self.activate(self.block[0](image))

    def activate(self, convolved: Tensor) -> Tensor:
        # A GPU wants the norm's parameters in the precision of its input.
        weight, bias = (tensor.to(convolved.dtype) for tensor in self.block[1].parameters())
        return _mish(functional.group_norm(convolved, GROUPS, weight, bias))


def _mish(values: Tensor) -> Tensor:
    if not values.is_cpu:
        return functional.mish(values, inplace=True)
    # The same function by way of the sigmoid, which on the CPU is three times as fast.
    half = values.sigmoid()
    half.addcmul_(half, half, value=-0.5)
    return values.mul_(half).div_(torch.rsub(half, 1))
