"""What the converters with checkpoints share: one encoding serves many pairs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from voicevote import audio
from voicevote.audio import RATE, Wave
from voicevote.classifiers.base import Parameters
from voicevote.converters.base import Array, Clip, Converter, Voice
from voicevote.converters.targets import REFERENCE_SECONDS, speaker_voices
from voicevote.digests import digest, file_digest
from voicevote.errors import InputError
from voicevote.networks import hardware
from voicevote.parallel import cores, progress

SHORTEST = 0.05  # seconds; anything shorter is repeated to this length
GPU_BATCH_SECONDS = 60
# Recordings in flight. More would only take more memory, so further cores share these.
CPU_WORKERS = 4

Noise = Callable[[Sequence[int]], Tensor]  # from a shape to that much noise for each target


@dataclass(frozen=True)
class Setup:
    files: Mapping[str, Path]  # by their role in `Neural.loaders`
    settings: Mapping[str, Any]
    device: torch.device
    dtype: torch.dtype
    seed: int


class Neural[Source, Target](Converter, ABC):
    workers: int
    rate: ClassVar[int] = RATE  # of the networks' input and output
    random: ClassVar[bool] = True  # whether it draws noise
    reference_seconds: ClassVar[float] = REFERENCE_SECONDS
    # Targets are encoded in groups with this much reference speech, which bounds their memory.
    group_seconds: ClassVar[float] = inf

    def __init__(self, setup: Setup) -> None:
        self.setup, self.settings = setup, setup.settings
        gpu = setup.device.type == "cuda"
        threads = -(-cores() // (hardware.GPU_WORKERS if gpu else CPU_WORKERS))
        self.workers = cores() // threads
        # On a CPU, a batch is no faster than its members one by one.
        self.batch_seconds = GPU_BATCH_SECONDS if gpu else 0
        self.targets: dict[str, Target] = {}

    @classmethod
    def recorded(
        cls,
        files: Mapping[str, Mapping[str, str]],
        settings: Mapping[str, Any],
        device: str,
        precision: str,
        seed: int,
    ) -> Self:
        """With the files in an experiment's checkpoints.json, if they are still the same."""
        place, dtype = hardware.choose(device, precision)
        paths = {role: Path(file["path"]) for role, file in files.items()}
        model = cls(Setup(paths, settings, place, dtype, seed))
        for role, sha256 in model.sha256.items():
            if sha256 != files[role]["sha256"]:
                raise InputError(f"{paths[role]} changed during the run. Run again.")
        return model

    @staticmethod
    @abstractmethod
    def loaders(settings: Mapping[str, Any]) -> dict[str, Callable[[Path], Any]]:
        """For each role, what makes a network or a tensor of its file, or says why it cannot."""

    @abstractmethod
    def encode_target(self, voice: Voice) -> Target: ...

    @abstractmethod
    def flatten(self, target: Target) -> list[Tensor]: ...

    @abstractmethod
    def unflatten(self, tensors: Sequence[Tensor], voice: Voice) -> Target: ...

    @abstractmethod
    def encode_source(self, wave: Wave, clip: Clip) -> Source: ...

    @abstractmethod
    def render(self, source: Source, targets: Sequence[Target], noise: Noise) -> Tensor:
        """The source in each voice, as targets x samples."""

    @cached_property
    def sha256(self) -> dict[str, str]:
        return {role: file_digest(path) for role, path in self.setup.files.items()}

    @property
    def recipe(self) -> Mapping[str, object]:
        return {
            "sha256": self.sha256,
            "settings": self.settings,
            "precision": str(self.setup.dtype),
            "seed": self.setup.seed if self.random else None,
        }

    @cached_property
    def parts(self) -> dict[str, Any]:
        """The loaded files by role."""
        parts = {}
        for role, load in self.loaders(self.settings).items():
            parts[role] = load(self.setup.files[role]).to(self.setup.device)
            if not torch.is_tensor(parts[role]):
                parts[role].accelerate(self.setup.dtype)
        return parts

    def measure(self, wave: Wave) -> Array:
        """Whether the recording can be part of a reference."""
        return np.array([float(wave.any())])

    def voices(
        self, training: Sequence[Clip], targets: int | Sequence[str], seed: int
    ) -> list[Voice]:
        usable = [clip for clip in training if clip.measures[0]]
        mute = {clip.speaker for clip in training} - {clip.speaker for clip in usable}
        if not usable:
            raise InputError("No speech was found in any training recording, so none is a target.")
        if not isinstance(targets, int) and (listed := sorted(mute.intersection(targets))):
            raise InputError(
                f"No speech was found in the recordings of speaker {listed[0]!r}, who cannot be "
                "a target. List other speakers under targets."
            )
        return speaker_voices(usable, targets, seed, self.reference_seconds)

    def prepare(self, voices: Sequence[Voice]) -> Iterator[Sequence[Voice]]:
        for group in self._groups(voices):
            self.targets.clear()
            torch.set_num_threads(cores())
            with torch.inference_mode():
                for voice in progress(group, "Encoding targets", len(group)):
                    self.targets[voice.key] = self.encode_target(voice)
            torch.set_num_threads(cores() // self.workers)
            yield group

    def export(self, voice: Voice) -> Parameters:
        tensors = enumerate(self.flatten(self.targets[voice.key]))
        return {str(n): tensor.float().contiguous().cpu().numpy() for n, tensor in tensors}

    def restore(self, voice: Voice, exported: Parameters) -> None:
        tensors = [self.tensor(exported[str(n)]) for n in range(len(exported))]
        self.targets[voice.key] = self.unflatten(tensors, voice)
        _ = self.parts  # loaded now, and not by several threads at once

    @torch.inference_mode()
    def convert(self, wave: Wave, source: Voice, voices: Sequence[Voice]) -> Iterator[Wave]:
        samples = max(1, round(len(wave) * RATE / self.rate))
        if not wave.any():  # of which the networks would make noise
            yield from (np.zeros(samples, np.float32) for _ in voices)
            return
        (clip,) = source.reference
        encoded = self.encode_source(self.lengthen(wave), clip)
        size = max(1, int(self.batch_seconds * RATE / max(samples, RATE)))
        for start in range(0, len(voices), size):
            batch = voices[start : start + size]
            targets = [self.targets[voice.key] for voice in batch]
            for row in self.render(encoded, targets, self._noise(clip, batch)).cpu().numpy():
                yield audio.resample(row, self.rate)[:samples]

    def lengthen(self, wave: Wave) -> Wave:
        return np.resize(wave, max(len(wave), round(SHORTEST * self.rate)))

    def tensor(self, values: Array) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.setup.device)

    def _groups(self, voices: Sequence[Voice]) -> Iterator[list[Voice]]:
        group: list[Voice] = []
        total = 0.0
        for voice in voices:
            seconds = min(sum(clip.seconds for clip in voice.reference), self.reference_seconds)
            if group and total + seconds > self.group_seconds:
                yield group
                group, total = [], 0.0
            group.append(voice)
            total += seconds
        if group:
            yield group

    def _noise(self, clip: Clip, voices: Sequence[Voice]) -> Noise:
        """A stream of its own for each pair, the same in any batch and on any device."""
        streams = [
            np.random.default_rng(int(digest(self.setup.seed, clip.content, voice.key), 16))
            for voice in voices
        ]
        return lambda shape: self.tensor(
            np.stack([stream.standard_normal(shape, np.float32) for stream in streams])
        )
