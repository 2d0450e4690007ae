"""A probe that names the speaker, from Whisper's first layers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from voicevote.audio import RATE, Wave
from voicevote.classifiers import linear
from voicevote.classifiers.base import Array
from voicevote.encoders.base import Options
from voicevote.encoders.whisper import Whisper
from voicevote.store import Row

LAYERS = 2  # later ones hold more of the words and less of the voice
WINDOW = 5 * RATE
RMS = 0.05


class Embedder:
    def __init__(self, folder: Path, layers: int, device: torch.device, dtype: torch.dtype) -> None:
        self.encoder = Whisper(
            folder, Options(range(min(LAYERS, layers) + 1), False, dtype, device)
        )

    def __call__(self, wave: Wave) -> Row:
        """A vector for each window, at one level, so that loudness does not pass for a voice."""
        windows = np.array_split(wave * (RMS / (wave.std() or 1)), -(-len(wave) // WINDOW))
        vectors = [self.encoder.encode(window) for window in windows]
        return {"windows": len(windows), "vectors": np.concatenate(vectors)}


def train(rows: Sequence[Row], speakers: Sequence[str]) -> Callable[[Row], str]:
    """From embedded speech and its speakers, a function that names the speaker of more."""
    features = np.concatenate([_vectors(row) for row in rows])
    names, labels = np.unique(
        np.repeat(speakers, [row["windows"] for row in rows]), return_inverse=True
    )
    centre, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    weights = len(labels) / len(names) / np.bincount(labels)[labels]
    (scorer,) = linear.ridge((features - centre) / scale, labels, weights[None], {"c": 10}, 0)

    def name(row: Row) -> str:
        scores = linear.score(scorer, (_vectors(row) - centre) / scale)
        return str(names[scores.mean(axis=0).argmax()])

    return name


def _vectors(row: Row) -> Array:
    vectors: NDArray[np.float32] = row["vectors"].reshape(row["windows"], -1)
    return vectors
