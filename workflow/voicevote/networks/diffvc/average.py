"""The encoder that turns a log-mel into that of an average voice saying the same."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from voicevote.networks.diffvc.blocks import Block
from voicevote.networks.linear import product
from voicevote.networks.pieces import logits

BANDS = 80
WIDTH = 192
HEADS = 2
LAYERS = 6
REACH = 4  # of the relative positions, in frames
IMAGE_WIDTH = 128


class AverageVoice(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential()
        self.encoder.add_module("init_proj", nn.Conv1d(BANDS, WIDTH, 1))
        self.encoder.add_module("prenet", _Prenet())
        self.encoder.add_module("encoder", _Transformer())
        self.encoder.add_module("term_proj", nn.Conv1d(WIDTH, BANDS, 1))
        self.postnet = _Postnet()

    def forward(self, mel: Tensor) -> Tensor:
        average: Tensor = self.postnet(self.encoder(mel))
        return average


class _Norm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gamma = nn.Parameter(torch.empty(WIDTH))
        self.beta = nn.Parameter(torch.empty(WIDTH))

    def forward(self, frames: Tensor) -> Tensor:
        return functional.layer_norm(frames.mT, [WIDTH], self.gamma, self.beta, 1e-4).mT


class _Prenet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_layers = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 5, padding=2) for _ in range(3))
        self.norm_layers = nn.ModuleList(_Norm() for _ in range(3))
        self.proj = nn.Conv1d(WIDTH, WIDTH, 1)

    def forward(self, frames: Tensor) -> Tensor:
        hidden = frames
        for convolution, norm in zip(self.conv_layers, self.norm_layers, strict=True):
            hidden = norm(convolution(hidden)).relu()
        return frames.add(self.proj(hidden))


class _Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_q, self.conv_k, self.conv_v, self.conv_o = (
            nn.Conv1d(WIDTH, WIDTH, 1) for _ in range(4)
        )
        self.emb_rel_k, self.emb_rel_v = (
            nn.Parameter(torch.empty(1, 2 * REACH + 1, WIDTH // HEADS)) for _ in range(2)
        )

    def forward(self, frames: Tensor) -> Tensor:
        heads = (
            layer(frames).reshape(-1, WIDTH // HEADS, frames.shape[-1])
            for layer in (self.conv_q, self.conv_k, self.conv_v)
        )
        attended = torch.stack([self._attend(*head) for head in zip(*heads, strict=True)])
        mixed: Tensor = self.conv_o(attended.mT.reshape(frames.shape))
        return mixed

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """One head, from width x time to time x width."""
        width, frames = queries.shape
        offsets = torch.arange(-REACH, REACH + 1, device=queries.device)
        near = torch.arange(frames, device=queries.device)[:, None] + offsets
        inside, near = (near >= 0) & (near < frames), near.clamp(0, frames - 1)
        relative = queries.T @ self.emb_rel_k[0].T * inside * width**-0.5
        values, attended, start = values.contiguous(), [], 0
        for block in logits(queries.T, keys.T.contiguous()):
            rows = slice(start, start := start + len(block))
            weights = block.scatter_add_(1, near[rows], relative[rows]).softmax(dim=-1)
            nearby = weights.gather(1, near[rows]) * inside[rows]
            attended.append(product(weights, values) + nearby @ self.emb_rel_v[0])
        return torch.cat(attended)


class _FeedForward(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_1 = nn.Conv1d(WIDTH, 4 * WIDTH, 3, padding=1)
        self.conv_2 = nn.Conv1d(4 * WIDTH, WIDTH, 3, padding=1)

    def forward(self, frames: Tensor) -> Tensor:
        outputs: Tensor = self.conv_2(self.conv_1(frames).relu())
        return outputs


class _Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attn_layers, self.norm_layers_1, self.ffn_layers, self.norm_layers_2 = (
            nn.ModuleList(kind() for _ in range(LAYERS))
            for kind in (_Attention, _Norm, _FeedForward, _Norm)
        )

    def forward(self, frames: Tensor) -> Tensor:
        for layer in range(LAYERS):
            frames = self.norm_layers_1[layer](frames + self.attn_layers[layer](frames))
            frames = self.norm_layers_2[layer](frames + self.ffn_layers[layer](frames))
        return frames


class _Postnet(nn.Module):
    """The layers next to its one-channel input and output are multiplied out, halving its cost."""

    def __init__(self) -> None:
        super().__init__()
        self.init_conv = nn.Conv2d(1, IMAGE_WIDTH, 1)
        self.res_block = nn.ModuleDict(
            {
                "block1": Block(IMAGE_WIDTH, IMAGE_WIDTH, 7),
                "block2": Block(IMAGE_WIDTH, IMAGE_WIDTH, 7),
                "res": nn.Conv2d(IMAGE_WIDTH, IMAGE_WIDTH, 1),
            }
        )
        self.final_conv = nn.Conv2d(IMAGE_WIDTH, 1, 1)

    def forward(self, mel: Tensor) -> Tensor:
        tensor = self.get_parameter
        # The first layer's bias is a second input channel, so that padding leaves it out.
        image = torch.stack([mel, torch.ones_like(mel)], dim=-1).permute(0, 3, 1, 2)
        lift = torch.stack([tensor("init_conv.weight").flatten(), tensor("init_conv.bias")], dim=1)
        kernel = torch.einsum("oihw,ic->ochw", tensor("res_block.block1.block.0.weight"), lift)
        hidden = functional.conv2d(
            image, kernel, tensor("res_block.block1.block.0.bias"), padding=3
        )
        hidden = self.res_block["block1"].activate(hidden)  # type: ignore[operator]
        hidden = self.res_block["block2"](hidden)

        lower = tensor("final_conv.weight").flatten()
        slope, offset = lower @ tensor("res_block.res.weight").flatten(1) @ lift
        shortcut: Tensor = slope * mel + offset + lower @ tensor("res_block.res.bias")
        return shortcut.add(self.final_conv(hidden)[:, 0])
