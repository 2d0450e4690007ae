"""The front end's frames, computed once for a fit and kept on disk."""

from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np
import torch
from torch import Tensor


class Frames:
    """Float16 frames by key, in a scratch file: 184 MB for an hour of speech."""

    def __init__(self, file: IO[bytes], recordings: Iterable[tuple[str, Tensor]]) -> None:
        self.file = file
        self.places: dict[str, int] = {}
        for key, frames in recordings:
            self.places[key] = file.tell()
            np.save(file, frames.half().numpy())

    def __getitem__(self, key: str) -> Tensor:
        self.file.seek(self.places[key])
        return torch.from_numpy(np.load(self.file))

    def of(self, recordings: Iterable[Iterable[str]]) -> Iterator[list[Tensor]]:
        """From each recording's keys."""
        return ([self[key] for key in keys] for keys in recordings)
