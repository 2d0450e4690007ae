"""TriAAN-VC (Park et al. 2023): the source's content and intonation, normalised to the target."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from voicevote import audio
from voicevote.audio import RATE, Wave
from voicevote.converters.base import Array, Clip, Voice
from voicevote.converters.neural import Neural, Noise
from voicevote.errors import WrongFileError
from voicevote.networks import cpc, mel, triaan, wavegan
from voicevote.networks.pieces import in_pieces
from voicevote.networks.triaan import BANDS, Level, Memory, Speaker

with warnings.catch_warnings(action="ignore"):  # it imports the deprecated pkg_resources
    import pyworld

HOP = 160
TRIM_HOP, TRIM_HOPS_PER_FRAME, TRIM_DECIBELS = 512, 4, 60
F0_PIECE, F0_CONTEXT = 3000, 100  # frames


class Content(NamedTuple):
    fused: Tensor
    frames: int  # of the features, which may be one fewer


class TriaanVc(Neural[Content, Speaker]):
    group_seconds = 360  # 1.8 GB

    @staticmethod
    def loaders(settings: Mapping[str, Any]) -> dict[str, Callable[[Path], Any]]:
        on_cpc = settings["input"] == "cpc"
        return {
            **({"encoder": cpc.load} if on_cpc else {}),
            "model": partial(triaan.load, inputs=cpc.WIDTH if on_cpc else BANDS),
            "vocoder": wavegan.load,
            "model_statistics": statistics,
            "vocoder_statistics": statistics,
        }

    def read(self, clip: Clip) -> Wave:
        """Trimmed at the file's own rate, as the training speech was."""
        samples, rate = audio.decode(clip.source, clip.content)
        wave = audio.resample(samples[audible(samples)], rate)
        return wave / max(np.abs(wave).max(), np.float32(1))

    def encode_target(self, voice: Voice) -> Speaker:
        features, room = [], int(self.reference_seconds * RATE)
        for clip in voice.reference:
            wave = self.read(clip)[:room]
            features.append(self.features(self.lengthen(wave)))
            room -= len(wave)
        speaker: Speaker = self.parts["model"].speaker(torch.cat(features, dim=1))
        return speaker

    def flatten(self, target: Speaker) -> list[Tensor]:
        tensors = [*chain(*target.memories)]
        for level in target.levels:
            tensors += [*chain(*level.memories), level.scale, level.shift]
        return tensors

    def unflatten(self, tensors: Sequence[Tensor], voice: Voice) -> Speaker:
        def memories(six: Sequence[Tensor]) -> tuple[Memory, Memory]:
            return Memory(*six[:3]), Memory(*six[3:6])

        parts = [tensors[start : start + 8] for start in range(6, len(tensors), 8)]
        return Speaker(memories(tensors), [Level(memories(part), *part[6:]) for part in parts])

    def encode_source(self, wave: Wave, clip: Clip) -> Content:
        features, pitch = self.features(wave), self.tensor(standard_pitch(f0(wave)))
        return Content(self.parts["model"].content(features, pitch), features.shape[1])

    def render(self, source: Content, targets: Sequence[Speaker], noise: Noise) -> Tensor:
        mels = torch.cat([self.parts["model"](source.fused, target) for target in targets])
        mean, deviation = self.parts["model_statistics"]
        plain = mels[..., : source.frames] * (deviation + 1e-8) + mean
        mean, deviation = self.parts["vocoder_statistics"]
        waves: Tensor = self.parts["vocoder"](
            (plain - mean) / deviation, noise([source.frames * HOP])
        )
        return waves

    def features(self, wave: Wave) -> Tensor:
        if self.settings["input"] == "cpc":
            features: Tensor = self.parts["encoder"](self.tensor(wave))
        else:
            mean, deviation = self.parts["model_statistics"]
            features = (log_mel(self.tensor(wave)) - mean) / (deviation + 1e-8)
        return features


def statistics(file: Path) -> Tensor:
    """Each band's mean and deviation, as 2 x bands x 1."""
    try:
        values = torch.tensor(np.load(file, allow_pickle=False), dtype=torch.float32)
    except Exception as error:  # NumPy tries several formats, each with its own errors
        raise WrongFileError("is cut short, or is no NumPy array") from error
    if values.shape != (2, BANDS) or not (values.isfinite().all() and values[1].min() > 0):
        raise WrongFileError(f"does not hold the means and deviations of {BANDS} bands")
    return values[..., None]


def audible(samples: Wave) -> slice:
    """From the first to the last centred frame that is within 60 dB of the loudest."""
    hops = len(samples) // TRIM_HOP + 1
    energy = np.zeros(hops)
    starts = np.arange(0, len(samples), TRIM_HOP)
    energy[: len(starts)] = np.add.reduceat(np.square(samples), starts)
    frames = np.convolve(energy, np.ones(TRIM_HOPS_PER_FRAME))[1 : hops + 1]
    power = np.maximum(frames / (TRIM_HOP * TRIM_HOPS_PER_FRAME), 1e-10)
    loud = np.flatnonzero(power > power.max() * 10 ** (-TRIM_DECIBELS / 10))
    return slice(loud[0] * TRIM_HOP, min((loud[-1] + 1) * TRIM_HOP, len(samples)))


def log_mel(wave: Tensor) -> Tensor:
    magnitudes = mel.power(wave, 400, HOP, 200).sqrt()
    return mel.bands(magnitudes, RATE, BANDS, 80, 7600).clamp(min=1e-10).log10()


def f0(wave: Wave) -> Array:
    """In Hz for each frame of the log-mel, and 0 where unvoiced."""

    def track(start: int, stop: int) -> Tensor:
        signal = wave[start * HOP : stop * HOP].astype(np.float64)
        rough, times = pyworld.dio(signal, RATE, frame_period=1000 * HOP / RATE)
        return torch.from_numpy(pyworld.stonemask(signal, rough, times, RATE))

    return in_pieces(track, len(wave) // HOP + 1, F0_PIECE, F0_CONTEXT).numpy()


def standard_pitch(hertz: Array) -> Array:
    pitch = np.zeros_like(hertz)
    if (voiced := hertz > 0).any():
        logs = np.log(hertz[voiced])
        pitch[voiced] = (logs - logs.mean()) / (logs.std() + 1e-8)
    return pitch
