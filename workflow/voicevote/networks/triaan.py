"""The conversion network of TriAAN-VC (Park et al. 2023), for one source and one target.

Padding would change every frame, so the batch axis always has length 1.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks import layers, loading
from voicevote.networks.cpc import deviation, standardise
from voicevote.networks.linear import product
from voicevote.networks.pieces import logits

BANDS = 80
WIDTH = 512
NARROW = 4
BLOCKS = 6
CHANNELS, TIME = 1, 2


class Memory(NamedTuple):
    """What one attention needs of the target."""

    keys: Tensor  # time x channels
    values: Tensor  # channels x time, less their mean
    mean: Tensor


class Level(NamedTuple):
    memories: tuple[Memory, Memory]
    scale: Tensor
    shift: Tensor


class Speaker(NamedTuple):
    """All of the decoder's work that depends on the target alone."""

    memories: tuple[Memory, Memory]
    levels: list[Level]


class Triaan(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.cnt_encoder = _ContentEncoder(inputs)
        self.spk_encoder = _SpeakerEncoder(inputs)
        self.rnn_layer = nn.GRU(NARROW + 1, NARROW, 2, batch_first=True, bidirectional=True)
        self.linear = nn.Linear(2 * NARROW, NARROW)
        self.decoder = _Decoder()
        self.post_net = nn.Sequential()
        for before, after in [(BANDS, WIDTH), *[(WIDTH, WIDTH)] * 3, (WIDTH, BANDS)]:
            self.post_net.extend([nn.Conv1d(before, after, 5, padding=2), nn.BatchNorm1d(after)])
            if after == WIDTH:
                self.post_net.extend([nn.Tanh(), nn.Identity()])  # where training has dropout

    def content(self, features: Tensor, pitch: Tensor) -> Tensor:
        """From the source's features (channels x time) and its standardised log F0."""
        # CPC is often a frame short. The original lets the zeros into all statistics.
        padded = functional.pad(features, (0, len(pitch) - features.shape[-1]))
        stacked = torch.cat([self.cnt_encoder(padded[None]), pitch[None, None]], CHANNELS)
        home = next(self.rnn_layer.parameters()).device  # see `accelerate`
        smoothed, _ = self.rnn_layer(stacked.mT.to(home))
        fused: Tensor = self.linear(smoothed.to(stacked.device))
        return fused.mT

    def speaker(self, features: Tensor) -> Speaker:
        """From the target's features (channels x time)."""
        return self.decoder.remember(*self.spk_encoder(features[None]))

    def forward(self, content: Tensor, speaker: Speaker) -> Tensor:
        """The normalised log-mel, as long as the source's F0."""
        coarse: Tensor = self.decoder(content, speaker)
        return coarse.add(self.post_net(coarse))

    def accelerate(self, dtype: torch.dtype) -> None:
        """All in float32: each of its many norms would magnify the rounding before it."""
        layers.accelerate(self)
        self.rnn_layer.cpu()  # it is tiny, and cuDNN takes at most 65,535 steps


class _Convolution(nn.Module):
    def __init__(self, before: int, after: int, activated: bool = True) -> None:
        super().__init__()
        self.conv = nn.Conv1d(before, after, 3, padding=1, bias=False)
        self.bn = nn.BatchNorm1d(after) if activated else None

    def forward(self, frames: Tensor) -> Tensor:
        outputs: Tensor = self.conv(frames)
        return self.bn(outputs).relu_() if self.bn else outputs


class _Residual(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(_Convolution(WIDTH, WIDTH), _Convolution(WIDTH, WIDTH, activated=False))

    def forward(self, input: Tensor) -> Tensor:
        return input.add(super().forward(input))


class _Block(nn.Sequential):
    """Residual layers under the checkpoint's names."""

    def __init__(self, *names: str) -> None:
        super().__init__()
        for name in names:
            self.add_module(name, _Residual())


class _ContentEncoder(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.in_conv = _Convolution(inputs, WIDTH)
        self.conv_blocks = nn.ModuleList(_Block("conv_block") for _ in range(BLOCKS))
        self.out_conv = _Convolution(WIDTH, NARROW)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.in_conv(features)
        for block in self.conv_blocks:
            hidden = standardise(block(hidden), TIME)
        content: Tensor = self.out_conv(hidden)
        return content


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.w_q = nn.Linear(width, width, bias=False)
        self.w_k = nn.Linear(width, width, bias=False)
        self.w_v = nn.Linear(width, width, bias=False)

    def remember(self, keyed: Tensor, valued: Tensor) -> Memory:
        values = self.w_v(valued[0].T)
        mean = values.mean(dim=0)
        return Memory(self.w_k(keyed[0].T), (values - mean).T.contiguous(), mean)

    def weights(self, queried: Tensor, memory: Memory) -> Iterator[Tensor]:
        return (block.softmax(dim=-1) for block in logits(self.w_q(queried[0].T), memory.keys))


class _SelfAttention(_Attention):
    def __init__(self) -> None:
        super().__init__(WIDTH)
        self.linear = nn.Linear(WIDTH, WIDTH, bias=False)

    def forward(self, frames: Tensor) -> Tensor:
        memory = self.remember(frames, frames)
        blocks = self.weights(standardise(frames, CHANNELS), memory)
        attended = torch.cat([product(block, memory.values) for block in blocks]) + memory.mean
        return frames.add(self.linear(attended).T)


class _SpeakerEncoder(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.in_conv = _Convolution(inputs, WIDTH)
        self.conv_blocks = nn.ModuleList(
            nn.Sequential(_Block("conv_block"), _SelfAttention()) for _ in range(BLOCKS)
        )
        self.out_conv = _Convolution(WIDTH, NARROW)

    def forward(self, features: Tensor) -> tuple[Tensor, list[Tensor]]:
        hidden, skips = self.in_conv(features), []
        for block in self.conv_blocks:
            skips.append(block(hidden))
            hidden = standardise(skips[-1], TIME)
        return self.out_conv(hidden), skips


class _AdaptiveNorm(_Attention):
    """Gives the source the mean and deviation of the target's frames that it attends to."""

    def __init__(self, width: int, axis: int) -> None:
        super().__init__(width)
        self.axis = axis

    def forward(self, frames: Tensor, memory: Memory) -> Tensor:
        # Only the mean over time of each frame's variance is used. So the squared values need
        # only each key's total weight, which saves a third of the products.
        attended, usage = [], memory.keys.new_zeros(len(memory.keys))
        for weights in self.weights(standardise(frames, self.axis), memory):
            attended.append(product(weights, memory.values))
            usage += weights.sum(dim=0)
        means = torch.cat(attended)
        squares = torch.cat([part.square() @ usage for part in memory.values.split(16)])
        variance = (squares / len(means) - means.square().mean(dim=0)).relu()
        shift = means.mean(dim=0) + memory.mean
        return torch.addcmul(shift[:, None], standardise(frames, TIME), variance.sqrt()[:, None])


class _DualNorm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tan = _AdaptiveNorm(width, CHANNELS)
        self.can = _AdaptiveNorm(width, TIME)
        self.conv1 = nn.Conv1d(2 * width, width, 1)

    def remember(self, target: Tensor) -> tuple[Memory, Memory]:
        tan, can = (n.remember(standardise(target, n.axis), target) for n in (self.tan, self.can))
        return tan, can

    def forward(self, frames: Tensor, memories: tuple[Memory, Memory]) -> Tensor:
        both = torch.cat([self.tan(frames, memories[0]), self.can(frames, memories[1])], CHANNELS)
        mixed: Tensor = self.conv1(both)
        return mixed


class _Pool(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.W = nn.Linear(WIDTH, 1)

    def forward(self, statistics: Tensor) -> Tensor:
        """From blocks x channels to channels x 1."""
        return statistics.T.matmul(self.W(statistics).softmax(dim=0))


class _TripleNorm(_DualNorm):
    def __init__(self) -> None:
        super().__init__(WIDTH)
        self.conv2 = _Convolution(WIDTH, WIDTH)
        self.glan = nn.ModuleDict({"msap": _Pool(), "ssap": _Pool()})

    def level(self, skip: Tensor, means: Tensor, deviations: Tensor) -> Level:
        return Level(self.remember(skip), self.glan["ssap"](deviations), self.glan["msap"](means))

    def forward(self, frames: Tensor, level: Level) -> Tensor:  # type: ignore[override]
        mixed = self.conv2(super().forward(frames, level.memories))
        return torch.addcmul(level.shift, standardise(mixed, TIME), level.scale)


class _Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.duan = _DualNorm(NARROW)
        self.in_conv = _Convolution(NARROW, WIDTH)
        self.conv_blocks = nn.ModuleList(
            _Block("conv_block1", "conv_block2") for _ in range(BLOCKS)
        )
        self.triaan_blocks = nn.ModuleList(_TripleNorm() for _ in range(BLOCKS))
        self.rnn_layer = nn.GRU(WIDTH, WIDTH, 2)
        self.out_linear = nn.Linear(WIDTH, BANDS)

    def remember(self, speaker: Tensor, skips: list[Tensor]) -> Speaker:
        means = torch.cat([skip.mean(TIME) for skip in skips])
        deviations = torch.cat(
            [deviation(skip - skip.mean(TIME, keepdim=True), TIME)[..., 0] for skip in skips]
        )
        levels = [
            block.level(skip, means, deviations)  # type: ignore[operator]
            for block, skip in zip(self.triaan_blocks, reversed(skips), strict=True)
        ]
        return Speaker(self.duan.remember(speaker), levels)

    def forward(self, content: Tensor, speaker: Speaker) -> Tensor:
        hidden = self.in_conv(self.duan(content, speaker.memories))
        for block, norm, level in zip(
            self.conv_blocks, self.triaan_blocks, speaker.levels, strict=True
        ):
            hidden = norm(block(hidden), level)
        # As in the original, the GRU takes the batch for its time: each frame is a first step.
        steps = [self.rnn_layer(part)[0] for part in hidden.mT.split(2000, dim=1)]
        mel: Tensor = self.out_linear(torch.cat(steps, dim=1))
        return mel.mT


def load(file: Path, inputs: int) -> Triaan:
    return loading.fill(lambda: Triaan(inputs), loading.read(file, "state_dict"))
