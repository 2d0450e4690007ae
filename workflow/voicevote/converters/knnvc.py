"""kNN-VC (Baas et al. 2023): each frame becomes the mean of the target's most similar frames."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise, starmap
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import torchaudio
from torch import Tensor
from torch.nn import functional

from voicevote.audio import RATE, Wave
from voicevote.converters.base import Clip, Voice
from voicevote.converters.neural import Neural, Noise
from voicevote.networks import hifigan, wavlm
from voicevote.networks.linear import product

TRIGGER_LEVEL = 7
LOUDNESS_BLOCK = 0.4  # seconds
QUERY_BLOCK, POOL_BLOCK = 1024, 4096  # frames compared at a time


class Query(NamedTuple):
    frames: Tensor
    content: str


class Pool(NamedTuple):
    frames: Tensor
    norms: Tensor
    rows: Mapping[str, range]  # by the content of the recording that they come from


class KnnVc(Neural[Query, Pool]):
    random = False
    reference_seconds = inf
    group_seconds = 2 * 3600  # 1.5 GB

    @staticmethod
    def loaders(settings: Mapping[str, Any]) -> dict[str, Callable[[Path], Any]]:
        vocoder = partial(hifigan.load, width=512, rates=(10, 8, 2, 2), projected_from=wavlm.WIDTH)
        return {"encoder": wavlm.load, "vocoder": vocoder}

    def accepts(self, clip: Clip, voice: Voice) -> bool:
        """A recording's own frames would give it back unconverted, so it needs others."""
        return any(other.content != clip.content for other in voice.reference)

    def encode_target(self, voice: Voice) -> Pool:
        clips = {clip.content: clip for clip in voice.reference}
        # Filled in place, since joining the parts of an hour's speech would double the memory.
        room = sum(int(clip.seconds * RATE / wavlm.HOP) + 3 for clip in clips.values())
        frames, rows, end = torch.empty(room, wavlm.WIDTH, device=self.setup.device), {}, 0
        for content in sorted(clips):
            wave = clips[content].read()
            speech = self.lengthen(trimmed(wave) if self.settings["trim"] else wave)
            encoded = self.parts["encoder"](self.tensor(speech))
            start, end = end, end + len(encoded)
            frames[start:end], rows[content] = encoded, range(start, end)
        return pool(frames[:end], rows)

    def flatten(self, target: Pool) -> list[Tensor]:
        return [target.frames, torch.tensor([len(rows) for rows in target.rows.values()])]

    def unflatten(self, tensors: Sequence[Tensor], voice: Voice) -> Pool:
        frames, lengths = tensors
        ranges = starmap(range, pairwise([0, *lengths.long().cumsum(0).tolist()]))
        contents = sorted({clip.content for clip in voice.reference})
        return pool(frames, dict(zip(contents, ranges, strict=True)))

    def encode_source(self, wave: Wave, clip: Clip) -> Query:
        return Query(self.parts["encoder"](self.tensor(wave)), clip.content)

    def render(self, source: Query, targets: Sequence[Pool], noise: Noise) -> Tensor:
        matched = [match(source, target, self.settings["neighbours"]) for target in targets]
        waves: Tensor = self.parts["vocoder"](torch.stack(matched))
        if (level := self.settings["loudness"]) is None:
            return waves
        # Near silence has no loudness, and is left as it is.
        gains = [(10 ** ((level - loudness(wave)) / 20)).nan_to_num(1, 1) for wave in waves.cpu()]
        return waves * waves.new_tensor(gains)[:, None]


def pool(frames: Tensor, rows: Mapping[str, range]) -> Pool:
    return Pool(frames, torch.linalg.vector_norm(frames, dim=1).clamp(min=1e-12), rows)


def match(query: Query, target: Pool, count: int) -> Tensor:
    blocks = [Query(frames, query.content) for frames in query.frames.split(QUERY_BLOCK)]
    return torch.cat([target.frames[nearest(block, target, count)[1]].mean(1) for block in blocks])


def nearest(query: Query, target: Pool, count: int) -> tuple[Tensor, Tensor]:
    """Cosine distances and rows of each frame's neighbours, from recordings other than its own."""
    own = target.rows.get(query.content, range(0))
    others = [(0, own.start), (own.stop, len(target.frames))]
    units = functional.normalize(query.frames, dim=1)
    similarities, rows = [], []
    for first, last in others:
        for start in range(first, last, POOL_BLOCK):
            block = slice(start, min(start + POOL_BLOCK, last))
            cosines = product(units, target.frames[block]) / target.norms[block]
            best = cosines.topk(min(count, cosines.shape[1]))
            similarities.append(best.values)
            rows.append(best.indices + start)
    best = torch.cat(similarities, dim=1).topk(min(count, len(target.frames) - len(own)))
    return 1 - best.values, torch.cat(rows, dim=1).gather(1, best.indices)


def trimmed(wave: Wave) -> Wave:
    """Less the silence at each end. Where the detector hears no speech, nothing is cut."""
    speech = torch.tensor(wave)
    for _ in range(2):
        rest = torchaudio.functional.vad(speech, RATE, trigger_level=TRIGGER_LEVEL)
        speech = (rest if len(rest) else speech).flip(0)
    return np.asarray(speech)


def loudness(wave: Tensor) -> Tensor:
    """In LUFS, by ITU-R BS.1770-4. A wave shorter than the meter's block is repeated."""
    repeats = -(-round(LOUDNESS_BLOCK * RATE) // len(wave))
    level: Tensor = torchaudio.functional.loudness(wave.repeat(1, repeats), RATE)
    return level
