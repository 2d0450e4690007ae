"""From converted speech to each of a model's classifiers' probabilities."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from voicevote import converters
from voicevote.audio import Wave
from voicevote.classifiers.base import Array, Parameters
from voicevote.classifiers.model import Model
from voicevote.converters.base import ADAPTER
from voicevote.encoders import loading
from voicevote.model.card import Card

Speakers = NDArray[np.str_]


class Heads(Protocol):
    def hear(self, wave: Wave) -> Any:
        """What all classifiers need of one recording in one voice. Called from several threads."""

    def classify(
        self, member: int, heard: Mapping[int, Sequence[Any]], speakers: Speakers
    ) -> Array:
        """Recordings x labels. `heard` has them in some of the classifier's own voices."""


class Frozen:
    def __init__(
        self,
        card: Card,
        encoder: Path,
        members: Sequence[Parameters],
        device: torch.device,
        dtype: torch.dtype,
    ) -> None:
        self.encoder = loading.load(card["encoder"], encoder, device, dtype)
        self.models = [Model.of(card["system"]["classifier"], arrays) for arrays in members]
        self.adapt = converters.find(card["system"]["converter"]).adapt
        self.labels = len(card["labels"])

    def hear(self, wave: Wave) -> Array:
        return loading.features(self.encoder, wave)

    def classify(
        self, member: int, heard: Mapping[int, Sequence[Any]], speakers: Speakers
    ) -> Array:
        model = self.models[member]
        views = [
            self.adapt(np.stack(features), speakers, _under(ADAPTER.format(n), model.parameters))
            for n, features in heard.items()
        ]
        return model.predict(np.stack(views), self.labels)


def _under(prefix: str, arrays: Parameters) -> Parameters:
    return {k.removeprefix(prefix): array for k, array in arrays.items() if k.startswith(prefix)}
