"""The heads of a fine-tuned model, each of which is a whole network."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from voicevote.audio import Wave
from voicevote.classifiers.base import Array, Parameters
from voicevote.finetune.inference import logits, probabilities_of
from voicevote.finetune.network import Network
from voicevote.model.heads import Speakers


class Tuned:
    def __init__(
        self, encoder: Path, members: Sequence[Parameters], device: torch.device, dtype: torch.dtype
    ) -> None:
        self.scales = [(arrays["sharpness"].item(), arrays["taught"]) for arrays in members]
        self.networks = []
        for arrays in members:
            with torch.random.fork_rng([]):  # making one sets torch's seed
                network = Network(encoder, int(arrays["taught"].sum()), 0, device, dtype)
            network.load_state_dict({k: torch.from_numpy(arrays[k]) for k in network.state_dict()})
            self.networks.append(network)

    def hear(self, wave: Wave) -> Tensor:
        """The front end is frozen, and so the same in all. Training kept its frames in float16."""
        return self.networks[0].front_end(wave).half()

    def classify(
        self, member: int, heard: Mapping[int, Sequence[Any]], speakers: Speakers
    ) -> Array:
        recordings = zip(*heard.values(), strict=True)
        return probabilities_of(logits(self.networks[member], recordings), *self.scales[member])
