"""Train one VAE on diSpeech."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from voicevote import provenance, tensors
from voicevote.digests import digest
from voicevote.dispeech import corpus
from voicevote.dispeech.training import Recipe, Trainer
from voicevote.finetune.checkpoint import Checkpoint
from voicevote.networks import hardware


def run(
    shards: Sequence[Path], scale: Path, weights: Path, recipe: Mapping[str, Any], device: str
) -> None:
    torch.set_flush_denormal(True)  # a dead unit's tiny gradients would slow a CPU
    place, _ = hardware.choose(device, "float32")
    _, images = corpus.read(shards, scale)
    folder = weights.with_name("unfinished")
    checkpoint = Checkpoint(folder, digest(provenance.job, recipe))
    model = Trainer(Recipe(**recipe), place).fit(torch.from_numpy(images), checkpoint)
    learnt = {name: value.cpu().numpy() for name, value in model.state_dict().items()}
    tensors.write(weights, learnt, **recipe)
    shutil.rmtree(folder, ignore_errors=True)
