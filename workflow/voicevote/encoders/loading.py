"""Make the encoder that an experiment's encoder.json describes, and take features with it."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError

from voicevote.audio import Wave
from voicevote.encoders import FAMILIES
from voicevote.encoders.base import Encoder, Options
from voicevote.encoders.weights import DAMAGED
from voicevote.errors import InputError

SETTINGS = ("layers", "padded", "pooling", "trim")


def family(described: Mapping[str, Any]) -> type[Encoder]:
    module, attribute = FAMILIES[described["family"]]
    found: type[Encoder] = getattr(import_module(module), attribute)
    return found


def load(
    described: Mapping[str, Any], folder: Path, device: torch.device, dtype: torch.dtype
) -> Encoder:
    options = Options(dtype=dtype, device=device, **{key: described[key] for key in SETTINGS})
    try:
        return family(described)(folder, options)
    except (SafetensorError, UnpicklingError) as error:
        raise InputError(DAMAGED.format(folder)) from error


def features(encoder: Encoder, wave: Wave) -> NDArray[np.float32]:
    vector = encoder.encode(wave)
    if not np.isfinite(vector).all():
        raise InputError(
            "The encoder gave features that are not finite: its weights may be damaged."
        )
    return vector
