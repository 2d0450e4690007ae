"""What an encoder provides, and how its frames become one vector per recording."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from voicevote import audio
from voicevote.audio import RATE, Wave

WINDOW = 30 * RATE
TRIM_FRAME = RATE // 50
TRIM_DECIBELS = 35  # below the 98th percentile of the frames' power, so that a click sets no level
TRIM_MARGIN = 5  # frames


@dataclass(frozen=True)
class Options:
    layers: Sequence[int]  # ascending; 0 is the input of the first transformer layer
    padded: bool
    dtype: torch.dtype  # of the matrix products
    device: torch.device
    pooling: Sequence[str] = ("mean",)
    trim: bool = False


class Layer(NamedTuple):
    """A row for each real frame."""

    states: Tensor
    units: Tensor | None  # the activations inside its feed-forward block; layer 0 has none


class Encoder(ABC):
    """Recordings are encoded one at a time, so that none can affect another's features."""

    def __init__(self, folder: Path, options: Options) -> None:
        self.options = options

    @abstractmethod
    def frames(self, window: Tensor) -> Iterable[Layer]:
        """The chosen layers for at most 30 s of speech. Called from several threads at once."""

    @staticmethod
    @abstractmethod
    def export(folder: Path, layers: Sequence[int], destination: Path) -> None:
        """Write `model.safetensors` with all the weights that these layers need."""

    @torch.inference_mode()
    def encode(self, wave: Wave) -> NDArray[np.float32]:
        """The chosen statistics of the chosen layers over the whole recording, concatenated."""
        windows = audio.windows(trimmed(wave) if self.options.trim else wave, WINDOW)
        layers = [_Moments() for _ in self.options.layers]
        for window in windows:
            frames = self.frames(torch.tensor(window, device=self.options.device))
            for moments, layer in zip(layers, frames, strict=True):
                moments.add(layer)
        parts = [part for moments in layers for part in moments.pooled(self.options.pooling)]
        return torch.cat(parts).float().cpu().numpy()


class _Moments:
    """One layer's sums over time, window by window."""

    def __init__(self) -> None:
        self.count = 0
        self.sums: dict[str, Tensor] = {}

    def add(self, layer: Layer) -> None:
        count, mean = len(layer.states), layer.states.mean(dim=0)
        # About the window's own mean, which in some channels dwarfs the deviation.
        scatter = (layer.states - mean).square_().sum(dim=0)
        sums = {"states": count * mean.double(), "squares": scatter + count * mean.double() ** 2}
        if layer.units is not None:
            sums["units"] = layer.units.sum(dim=0, dtype=torch.float32)
        self.count += count
        self.sums = {name: value + self.sums.get(name, 0) for name, value in sums.items()}

    def pooled(self, pooling: Sequence[str]) -> Iterator[Tensor]:
        means = {name: value / self.count for name, value in self.sums.items()}
        if "mean" in pooling:
            yield means["states"]
        if "deviation" in pooling:
            yield (means["squares"] - means["states"] ** 2).clamp(min=0).sqrt()
        if "units" in pooling and "units" in means:
            # Units stand in no order, so this is a random projection to half their number.
            yield means["units"][:-1:2] - means["units"][1::2]


def trimmed(wave: Wave) -> Wave:
    """Less the silence at each end. Pauses within stay."""
    frames = np.pad(wave, (0, -len(wave) % TRIM_FRAME)).reshape(-1, TRIM_FRAME)
    power = frames.var(axis=1)
    loud = np.flatnonzero(power >= np.percentile(power, 98) * 10 ** (-TRIM_DECIBELS / 10)).tolist()
    first, last = max(loud[0] - TRIM_MARGIN, 0), loud[-1] + 1 + TRIM_MARGIN
    return wave[first * TRIM_FRAME : last * TRIM_FRAME]
