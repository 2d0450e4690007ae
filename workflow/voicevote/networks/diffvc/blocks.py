"""What the average-voice encoder and the score network are both built from."""

import torch
from torch import Tensor, nn
from torch.nn import functional

GROUPS = 8


class Block(nn.Module):
    def __init__(self, before: int, after: int, kernel: int) -> None:
        super().__init__()
        self.block = nn.Sequential(
            nn.Conv2d(before, after, kernel, padding=kernel // 2), Norm(GROUPS, after)
        )

    def forward(self, image: Tensor) -> Tensor:
        return self.activate(self.block[0](image))

    def activate(self, convolved: Tensor) -> Tensor:
        return _mish(self.block[1](convolved))


class Norm(nn.GroupNorm):
    """A group norm that may overwrite its input."""

    def forward(self, input: Tensor) -> Tensor:
        if input.dtype != torch.float32:
            weight, bias = self.weight.to(input.dtype), self.bias.to(input.dtype)
            return functional.group_norm(input, self.num_groups, weight, bias)
        # On a long image with its channels last, torch's own keeps only two or three digits.
        input.sub_(self._pooled(input.mean(dim=(2, 3))))
        squares = torch.stack([band.square().mean(dim=(2, 3)) for band in input.split(4, dim=2)])
        scale = (self._pooled(squares.mean(dim=0)) + self.eps).rsqrt() * self.weight[:, None, None]
        return input.mul_(scale).add_(self.bias[:, None, None])

    def _pooled(self, values: Tensor) -> Tensor:
        """Batch x channels, as its groups' means, shaped to meet an image."""
        groups: Tensor = values.unflatten(1, (self.num_groups, -1))
        return groups.mean(dim=2, keepdim=True).expand_as(groups).flatten(1)[..., None, None]


def _mish(values: Tensor) -> Tensor:
    if not values.is_cpu:
        return functional.mish(values, inplace=True)
    # The same function by way of the sigmoid, which on the CPU is three times as fast.
    half = values.sigmoid()
    half.addcmul_(half, half, value=-0.5)
    return values.mul_(half).div_(torch.rsub(half, 1))
