"""Where and in what precision a model runs."""

import torch

from voicevote.errors import InputError


def choose(device: str, precision: str) -> tuple[torch.device, torch.dtype]:
    """Settle the two settings, either of which may be `auto`."""
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("features.device is cuda, but torch finds no GPU that it can use.")
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cuda":
        torch.backends.cudnn.allow_tf32 = False  # or float32 convolutions keep only 10 bits
    if precision == "auto":
        native = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if device == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )
        precision = "bfloat16" if native else "float32"
    return torch.device(device), getattr(torch, precision)
