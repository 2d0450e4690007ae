"""Safetensors files that are written whole or not at all, and that say what they are."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from voicevote import atomic, provenance


def write(path: Path, arrays: Mapping[str, NDArray[Any]], **about: object) -> None:
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with atomic.whole(path) as draft:
        draft.write_bytes(save(packed, {"voicevote": json.dumps(provenance.signed(about))}))
