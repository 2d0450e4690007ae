"""The two halves of a mel spectrogram, which the converters join in their own ways."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional
from transformers.audio_utils import mel_filter_bank


def power(wave: Tensor, size: int, hop: int, margin: int) -> Tensor:
    """Bins x time under a periodic Hann window, after reflecting `margin` samples at each end."""
    padded = functional.pad(wave[None], (margin, margin), "reflect")[0]
    window = torch.hann_window(size, device=wave.device)
    spectrum = torch.stft(padded, size, hop, window=window, center=False, return_complex=True)
    return spectrum.real.square() + spectrum.imag.square()


def bands(spectrum: Tensor, rate: int, count: int, low: float, high: float) -> Tensor:
    """Through filters of equal area on Slaney's scale."""
    return _filters(len(spectrum), rate, count, low, high).to(spectrum.device) @ spectrum


@cache
def _filters(bins: int, rate: int, count: int, low: float, high: float) -> Tensor:
    filters = mel_filter_bank(bins, count, low, high, rate, "slaney", "slaney")
    return torch.tensor(filters.T, dtype=torch.float32)
