"""The first six layers of WavLM-Large (Chen et al. 2022), whose frames kNN-VC matches."""

import re
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from transformers import WavLMConfig, WavLMModel

from voicevote.networks import layers, loading
from voicevote.networks.pieces import in_pieces

LAYERS = 6
WIDTH = 1024
HOP, WINDOW = 320, 400  # samples
# Attention takes memory in the square of the length: 30 s at a time, with 2 s more each way.
PIECE, CONTEXT = 1500, 100


class WavLM(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = WavLMModel(
            WavLMConfig(
                hidden_size=WIDTH,
                num_hidden_layers=LAYERS,
                num_attention_heads=16,
                intermediate_size=4 * WIDTH,
                feat_extract_norm="layer",
                do_stable_layer_norm=True,
            )
        )
        parametrize.remove_parametrizations(self.model.encoder.pos_conv_embed.conv, "weight")

    def forward(self, wave: Tensor) -> Tensor:
        """From samples, which are not normalised, to time x width."""

        def encode(start: int, stop: int) -> Tensor:
            samples = wave[None, start * HOP : (stop - 1) * HOP + WINDOW]
            frames: Tensor = self.model(samples).last_hidden_state[0]
            return frames.T

        return in_pieces(encode, (len(wave) - WINDOW) // HOP + 1, PIECE, CONTEXT).T.contiguous()

    def accelerate(self, dtype: torch.dtype) -> None:
        """All in float32, since rounding would change which frames are nearest."""
        # The attention reads its layers' weights and never calls them.
        layers.accelerate(self, lambda name: None if ".attention." in name else torch.float32)


def load(file: Path) -> WavLM:
    state = {
        f"model.{name}": tensor
        for name, tensor in loading.read(file).items()
        if not (layer := re.match(r"encoder\.layers\.(\d+)\.", name)) or int(layer[1]) < LAYERS
    }
    wavlm = loading.fill(WavLM, state)
    # This norm belongs after the 24th layer.
    wavlm.set_submodule("model.encoder.layer_norm", nn.Identity())
    return wavlm
