"""Diff-VC (Popov et al. 2022): to an average voice, and from there by diffusion to the target's."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from voicevote.audio import RATE, Wave
from voicevote.converters.base import Array, Clip, Voice
from voicevote.converters.neural import Neural, Noise
from voicevote.errors import InputError
from voicevote.networks import hifigan, mel, speaker
from voicevote.networks.diffvc import diffusion
from voicevote.networks.pieces import in_pieces

MEL_RATE = 22_050
BANDS = 80
HOP = 256
# The U-Net takes 50 MB for each second of speech: 30 s at a time, with 1 s more each way.
PIECE, CONTEXT = 30 * MEL_RATE // HOP + 1, MEL_RATE // HOP
QUIET_FRAMES = 5
NOISE_FLOOR = 0.02


class Mels(NamedTuple):
    own: Tensor
    average: Callable[[int, int], Tensor]  # of the frames from one to another


class DiffVc(Neural[Mels, Tensor]):
    rate = MEL_RATE

    @staticmethod
    def loaders(settings: Mapping[str, Any]) -> dict[str, Callable[[Path], Any]]:
        vocoder = partial(hifigan.load, width=BANDS, rates=(8, 8, 2, 2))
        return {"speaker": speaker.load, "model": diffusion.load, "vocoder": vocoder}

    def read(self, clip: Clip) -> Wave:
        return clip.read(MEL_RATE)

    def measure(self, wave: Wave) -> Array:
        """The speaker encoder would make up a voice for speech that its detector rejects."""
        return super().measure(speaker.spoken(wave[: int(self.reference_seconds * RATE)]))

    def encode_target(self, voice: Voice) -> Tensor:
        def joined(rate: int) -> Wave:
            waves = [clip.read(rate) for clip in voice.reference]
            return np.concatenate(waves)[: int(self.reference_seconds * rate)]

        if not len(speech := speaker.spoken(joined(RATE))):
            raise InputError(
                f"No speech was found in the reference of speaker {voice.name!r}, who cannot be "
                "a target. List other speakers under targets."
            )
        embedding = self.parts["speaker"](self.tensor(speech))
        reference = log_mel(self.tensor(joined(MEL_RATE)))
        conditions: Tensor = self.parts["model"].conditions(
            reference[None], embedding[None], self.settings["steps"]
        )
        return conditions

    def flatten(self, target: Tensor) -> list[Tensor]:
        return [target]

    def unflatten(self, tensors: Sequence[Tensor], voice: Voice) -> Tensor:
        return tensors[0]

    def encode_source(self, wave: Wave, clip: Clip) -> Mels:
        own, encoder = log_mel(self.tensor(wave))[None], self.parts["model"].encoder
        return Mels(own, cache(lambda start, stop: encoder(own[..., start:stop])))

    def render(self, source: Mels, targets: Sequence[Tensor], noise: Noise) -> Tensor:
        def diffuse(start: int, stop: int) -> Tensor:
            mels = source.own[..., start:stop], source.average(start, stop)
            converted: Tensor = self.parts["model"](
                *mels, torch.cat(list(targets)), self.settings["sampler"], noise
            )
            return converted

        converted = in_pieces(diffuse, source.own.shape[-1], PIECE, CONTEXT)
        waves: Tensor = self.parts["vocoder"](torch.stack([denoised(one).T for one in converted]))
        return waves


def log_mel(wave: Tensor) -> Tensor:
    magnitudes = (mel.power(wave[: len(wave) // HOP * HOP], 1024, HOP, 384) + 1e-9).sqrt()
    return mel.bands(magnitudes, MEL_RATE, BANDS, 0, 8000).clamp(min=1e-5).log()


def denoised(log_mel: Tensor) -> Tensor:
    """Subtract the power of the quietest stretch, in logarithms so that nothing overflows."""
    power = 2 * log_mel
    quiet = power
    if power.shape[1] > QUIET_FRAMES:
        windows = power[:, :-1].unfold(1, QUIET_FRAMES, 1)
        quiet = windows[:, windows.logsumexp(dim=(0, 2)).argmin(0, keepdim=True)][:, 0]
    around = functional.pad(quiet.amin(dim=1)[None], (1, 1), "replicate")[0].unfold(0, 3, 1)
    # The band above, and not the band itself, as in the original.
    noise = torch.minimum(around[:, 2], around.sort().values[:, 1])[:, None]
    rest = power + torch.log(-torch.expm1((noise - power).clamp(max=0)))
    return torch.maximum(rest, noise + log(NOISE_FLOOR)) / 2
