"""The score network: a U-Net that is told the time and the target."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks.diffvc.blocks import Block, Norm

WIDTH = 256
CONDITION = 128
HEADS, HEAD_WIDTH = 4, 32
MULTIPLE = 4  # of frames, because the U-Net halves them twice


class Score(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mlp = _perceptron(WIDTH, 4 * WIDTH, WIDTH)
        self.ref_block = _Reference()
        self.cond_block = _perceptron(2 * WIDTH + CONDITION, 4 * CONDITION, CONDITION)
        self.downs = nn.ModuleList(
            [
                _Stage(_Entry(), WIDTH, nn.Conv2d(WIDTH, WIDTH, 3, 2, 1)),
                _Stage(_Residual(256, 512), 512, nn.Conv2d(512, 512, 3, 2, 1)),
                _Stage(_Residual(512, 1024), 1024, nn.Identity()),
            ]
        )
        self.mid_block1, self.mid_block2 = _Residual(1024, 1024), _Residual(1024, 1024)
        self.mid_attn = _Attention(1024)
        self.ups = nn.ModuleList(
            _Stage(_Residual(4 * width, width), width, nn.ConvTranspose2d(width, width, 4, 2, 1))
            for width in (512, 256)
        )
        self.final_block = Block(WIDTH, WIDTH, 3)
        self.final_conv = nn.Conv2d(WIDTH, 1, 1)

    def condition(self, reference: Tensor, embedding: Tensor, time: Tensor) -> Tensor:
        """All that the U-Net learns of a target, from its diffused log-mel and its embedding."""
        clock = _sinusoid(time)
        heard = self.ref_block(reference, self.mlp(clock))
        condition: Tensor = self.cond_block(torch.cat([clock, heard, embedding], dim=1))
        return condition

    def forward(
        self, state: Tensor, average: Tensor, frames: int, condition: Tensor, time: Tensor
    ) -> Tensor:
        """`state` and `average` are padded with zeros, from `frames` to a multiple of four."""
        clock = self.mlp(_sinusoid(time))
        lengths = [frames, -(-frames // 2), -(-frames // 4)]
        hidden = (torch.stack([average.expand_as(state), state], dim=-1), condition)
        skips = []
        for stage, length in zip(self.downs, lengths, strict=True):
            skip, hidden = stage(hidden, clock, length)
            skips.append(skip)
        del skips[0]  # the top level has no skip connection
        hidden = self.mid_attn(self.mid_block1(hidden, clock, lengths[2]))
        image = self.mid_block2(hidden, clock, lengths[2])
        for stage, length in zip(self.ups, lengths[:0:-1], strict=True):
            _, image = stage(torch.cat([image, skips.pop()], dim=1), clock, length)
        return masked(self.final_conv(self.final_block(masked(image, frames)))[:, 0], frames)


def masked(image: Tensor, frames: int) -> Tensor:
    """Zero the padding, in place."""
    image[..., frames:] = 0
    return image


def _sinusoid(time: Tensor) -> Tensor:
    steps = torch.arange(WIDTH // 2, device=time.device)
    angles = 1000 * time[:, None] * 10000 ** (-steps / steps[-1])
    return torch.cat([angles.sin(), angles.cos()], dim=1)


def _perceptron(before: int, hidden: int, after: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(before, hidden), nn.Mish(), nn.Linear(hidden, after))


class _Clock(nn.Sequential):
    """Adds the time to each channel of an image, in place."""

    def __init__(self, width: int) -> None:
        super().__init__(nn.Mish(), nn.Linear(WIDTH, width))

    def forward(self, image: Tensor, clock: Tensor) -> Tensor:  # type: ignore[override]
        return image.add_(super().forward(clock).to(image.dtype)[..., None, None])


class _Gated(nn.Sequential):
    def __init__(self, before: int, after: int) -> None:
        super().__init__(
            nn.Conv2d(before, 2 * after, 3, padding=1),
            Norm(2 * after, 2 * after),
            nn.GLU(dim=1),
        )


class _Reference(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.block11, self.block12, self.mlp1 = _Gated(1, 32), _Gated(32, 32), _Clock(32)
        self.block21, self.block22, self.mlp2 = _Gated(32, 64), _Gated(64, 64), _Clock(64)
        self.block31, self.block32 = _Gated(64, CONDITION), _Gated(CONDITION, CONDITION)
        self.final_conv = nn.Conv2d(CONDITION, CONDITION, 1)

    def forward(self, mel: Tensor, clock: Tensor) -> Tensor:
        image = self.mlp1(self.block12(self.block11(mel[:, None])), clock)
        image = self.mlp2(self.block22(self.block21(image)), clock)
        image = self.block31(image)
        heard: Tensor = self.final_conv(self.block32(image).mean(dim=(2, 3), keepdim=True))
        return heard.flatten(1)


class _Residual(nn.Module):
    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.mlp = _Clock(after)
        self.block1, self.block2 = Block(before, after, 3), Block(after, after, 3)
        self.res_conv = nn.Conv2d(before, after, 1) if before != after else nn.Identity()

    def forward(self, image: Tensor, clock: Tensor, frames: int) -> Tensor:
        image = masked(image, frames)
        return self.finish(self.block1(image), self.res_conv(image), clock, frames)

    def finish(self, first: Tensor, shortcut: Tensor, clock: Tensor, frames: int) -> Tensor:
        second = self.block2(masked(self.mlp(first, clock), frames))
        return masked(second, frames).add_(shortcut.to(second.dtype))


class _Entry(_Residual):
    """The first layer, whose input is two log-mels and the condition at every position.

    Multiplied into the kernels, the condition's 128 channels become one: the mask.
    """

    def __init__(self) -> None:
        super().__init__(2 + CONDITION, WIDTH)

    def forward(self, inputs: tuple[Tensor, Tensor], clock: Tensor, frames: int) -> Tensor:  # type: ignore[override]
        mels, conditions = inputs
        images = masked(functional.pad(mels, (0, 1), value=1).permute(0, 3, 1, 2), frames)

        def convolve(layer: str) -> Tensor:
            weight, bias = (self.get_parameter(f"{layer}.{part}") for part in ("weight", "bias"))
            folded = torch.einsum("oihw,bi->bohw", weight[:, 2:], conditions)[:, :, None]
            outputs = [
                functional.conv2d(image, torch.cat([weight[:, :2], own], 1), bias, padding="same")
                for image, own in zip(images.split(1), folded, strict=True)
            ]
            return torch.cat(outputs) if outputs[1:] else outputs[0]

        first = self.block1.activate(convolve("block1.block.0"))
        return self.finish(first, convolve("res_conv"), clock, frames)


class _Attention(nn.Module):
    """Linear attention over all positions, the padding among them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.fn = nn.Module()
        self.fn.g = nn.Parameter(torch.empty(1))
        self.fn.fn = nn.Module()
        self.fn.fn.to_qkv = nn.Conv2d(width, 3 * HEADS * HEAD_WIDTH, 1, bias=False)
        self.fn.fn.to_out = nn.Conv2d(HEADS * HEAD_WIDTH, width, 1)

    def forward(self, image: Tensor) -> Tensor:
        projected = self.get_submodule("fn.fn.to_qkv")(image).flatten(2).mT
        queries, keys, values = projected.chunk(3, dim=-1)  # each batch x positions x channels
        weights = keys.float().softmax(dim=1)
        # One product for all heads, less the parts between two heads, is faster than one each.
        heads = torch.arange(HEADS, device=image.device).repeat_interleave(HEAD_WIDTH)
        context = weights.mT @ values.float() * (heads[:, None] == heads)
        attended = (queries @ context.to(queries.dtype)).mT.unflatten(2, image.shape[2:])
        mixed = self.get_submodule("fn.fn.to_out")(attended)
        return torch.addcmul(image, mixed, self.get_parameter("fn.g").to(mixed.dtype))


class _Stage(nn.ModuleList):
    def __init__(self, first: _Residual, width: int, resize: nn.Module) -> None:
        sampler = nn.ModuleDict({"conv": resize})
        super().__init__([first, _Residual(width, width), _Attention(width), sampler])

    def forward(self, inputs: object, clock: Tensor, frames: int) -> tuple[Tensor, Tensor]:
        """The image before and after it is resized."""
        image = self[2](self[1](self[0](inputs, clock, frames), clock, frames))
        return image, self.get_submodule("3.conv")(masked(image, frames))
