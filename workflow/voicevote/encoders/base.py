"""What an encoder provides, and how its frames become one vector per recording."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from voicevote import audio
from voicevote.audio import RATE, Wave

WINDOW = 30 * RATE


@dataclass(frozen=True)
class Options:
    layers: Sequence[int]  # ascending; 0 is the input of the first transformer layer
    padded: bool
    dtype: torch.dtype  # of the matrix products
    device: torch.device


class Encoder(ABC):
    """Recordings are encoded one at a time, so that none can affect another's features."""

    def __init__(self, folder: Path, options: Options) -> None:
        self.options = options

    @abstractmethod
    def frames(self, window: torch.Tensor) -> Iterable[torch.Tensor]:
        """For at most 30 s of speech, each chosen layer's real frames (time x width).

        Called from several threads at once.
        """

    @torch.inference_mode()
    def encode(self, wave: Wave) -> NDArray[np.float32]:
        """The chosen layers' means over the whole recording, concatenated."""
        sums, count = [], 0
        for window in audio.windows(wave, WINDOW):
            layers = list(self.frames(torch.tensor(window, device=self.options.device)))
            sums.append(torch.cat([layer.sum(dim=0, dtype=torch.float32) for layer in layers]))
            count += len(layers[0])
        return (torch.stack(sums).sum(dim=0) / count).cpu().numpy()
