"""The encoder with its head. Padding never reaches a recording's scores."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from voicevote import audio
from voicevote.encoders.base import WINDOW
from voicevote.encoders.wav2vec2 import Pretrained, precision

FRAMES = 1500  # that the transformer takes at once: 30 s
EPSILON = 1e-5


class Network(nn.Module):
    """All that learns. The model's own `forward` is never called, and so nor is SpecAugment."""

    def __init__(
        self, folder: Path, classes: int, seed: int, device: torch.device, dtype: torch.dtype
    ) -> None:
        super().__init__()
        self.device = device
        # The frames that recordings may fill together. A CPU loses more to padding than it gains.
        self.room = FRAMES if device.type == "cuda" else 0
        self.pretrained = Pretrained(folder)
        model = self.pretrained.model.to(device)
        self.projection, self.transformer = model.feature_projection, model.encoder
        torch.manual_seed(seed)
        self.head = nn.Linear(model.config.hidden_size, classes, bias=False).to(device)
        for name, layer in model.named_modules():
            layer.gradient_checkpointing = False  # some configs ask for it, which only costs time
            # Autocast around the whole network would round the queries and keys too.
            chosen = precision(name, model.config.model_type, dtype)
            if isinstance(layer, nn.Linear) and chosen not in (None, torch.float32):
                layer.forward = partial(_mixed, layer.weight, layer.bias, dtype)  # type: ignore[method-assign]

    @torch.no_grad()
    def front_end(self, wave: audio.Wave) -> Tensor:
        """The frozen convolutions' frames (time x width) for one recording alone."""
        windows = (torch.tensor(part, device=self.device) for part in audio.windows(wave, WINDOW))
        convolve = self.pretrained.model.feature_extractor
        return torch.cat([convolve(self.pretrained.inputs(part))[0].T.cpu() for part in windows])

    def train(self, mode: bool = True) -> Network:
        super().train(mode)
        for layer in self.modules():
            if isinstance(layer, nn.BatchNorm1d):  # some HuBERTs have one, and it would see padding
                layer.eval()
        return self

    def forward(self, recordings: Sequence[Tensor]) -> Tensor:
        """Logits from front-end frames: several short recordings, or one of any length."""
        lengths = torch.tensor([len(frames) for frames in recordings], device=self.device)[:, None]
        padded = pad_sequence(list(recordings), batch_first=True).to(self.device)
        real = torch.arange(padded.shape[1], device=self.device) < lengths
        if padded.shape[1] <= FRAMES:
            sums = self._sums(padded, real)
        else:  # Each window is computed again for its gradient, so that one is in memory at a time.
            windows = zip(padded.split(FRAMES, dim=1), real.split(FRAMES, dim=1), strict=True)
            parts = [checkpoint(self._sums, *window, use_reentrant=False) for window in windows]
            sums = torch.stack(parts).sum(dim=0)
        # The mean over time of the last layer, standardised over time and channels together.
        means, squares = sums / lengths
        centre = means.mean(dim=1, keepdim=True)
        variance = squares.mean(dim=1, keepdim=True) - centre**2
        logits: Tensor = self.head((means - centre) * (variance + EPSILON).rsqrt())
        return logits

    def _sums(self, frames: Tensor, real: Tensor) -> Tensor:
        """The last layer and its square, summed over real frames: 2 x recordings x width."""
        projected = self.projection(frames.float())
        states = projected[0] if isinstance(projected, tuple) else projected  # HuBERT's is bare
        states = self.transformer(states, attention_mask=real).last_hidden_state * real[..., None]
        return torch.stack([states.sum(dim=1), states.square().sum(dim=1)])


def _mixed(weight: Tensor, bias: Tensor, dtype: torch.dtype, inputs: Tensor) -> Tensor:
    with torch.autocast(inputs.device.type, dtype):
        return nn.functional.linear(inputs, weight, bias).float()
