"""The GE2E speaker encoder (Wan et al. 2018), which tells Diff-VC who the target is."""

from pathlib import Path

import numpy as np
import torch
import webrtcvad
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from voicevote.audio import RATE, Wave
from voicevote.networks import loading, mel

WIDTH = 256
BANDS = 40
HOP = 160
WINDOW = 160  # frames; windows overlap by half
LEAST_RMS = 10 ** (-30 / 20)
BLOCK = 480  # samples that the voice detector judges at once


class SpeakerEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(BANDS, WIDTH, 3, batch_first=True)
        self.linear = nn.Linear(WIDTH, WIDTH)
        # Only training uses these.
        self.similarity_weight = nn.Parameter(torch.empty(1))
        self.similarity_bias = nn.Parameter(torch.empty(1))

    def forward(self, speech: Tensor) -> Tensor:
        """A unit vector from the samples that `spoken` keeps."""
        count = len(range(0, max(1, len(speech) // HOP - 78), WINDOW // 2))
        if count > 1 and len(speech) - (count - 1) * WINDOW // 2 * HOP < 0.75 * WINDOW * HOP:
            count -= 1
        padded = functional.pad(speech, (0, max(0, (count + 1) * WINDOW // 2 * HOP - len(speech))))
        frames = mel.bands(mel.power(padded, 400, HOP, 200), RATE, BANDS, 0, RATE / 2)
        windows = frames.unfold(1, WINDOW, WINDOW // 2)[:, :count].permute(1, 2, 0)
        each = functional.normalize(self.linear(self.lstm(windows)[0][:, -1]).relu(), dim=1)
        return functional.normalize(each.mean(dim=0), dim=0)

    def accelerate(self, dtype: torch.dtype) -> None:
        """It runs once a target, and is small."""


def spoken(wave: Wave) -> Wave:
    """The wave, raised to -30 dBFS if it is fainter, less its long pauses. It may be empty."""
    rms = np.sqrt(np.mean(np.square(wave, dtype=np.float64)))
    raised = wave * np.float32(LEAST_RMS / rms) if 0 < rms < LEAST_RMS else wave
    blocks = raised[: len(wave) // BLOCK * BLOCK].reshape(-1, BLOCK)
    return blocks[kept(detected(blocks))].ravel() if len(blocks) else blocks.ravel()


def detected(blocks: Wave) -> NDArray[np.bool_]:
    detector = webrtcvad.Vad(3)
    samples = np.round(blocks.clip(-1, 1) * 32767).astype(np.int16)
    return np.array([detector.is_speech(block.tobytes(), RATE) for block in samples])


def kept(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Blocks within three of one around which five of eight were flagged."""
    voiced = np.convolve(flags, np.ones(8))[4 : 4 + len(flags)] >= 5
    return np.convolve(voiced, np.ones(7))[3 : 3 + len(flags)] > 0


def load(file: Path) -> SpeakerEncoder:
    return loading.fill(SpeakerEncoder, loading.read(file, "model_state"))
