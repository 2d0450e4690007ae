"""Fine-tune the encoder for a converter: once per fold and voice, and per fold on all voices."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from voicevote import fits, parquet, precisions, provenance, speech
from voicevote.classifiers import calibration
from voicevote.classifiers.base import Mask
from voicevote.digests import code_digest, digest
from voicevote.encoders import hub
from voicevote.finetune import check_family
from voicevote.finetune.checkpoint import Checkpoint
from voicevote.finetune.frames import Frames
from voicevote.finetune.inference import logits, probabilities_of
from voicevote.finetune.lesson import Lesson
from voicevote.finetune.network import Network
from voicevote.finetune.training import train
from voicevote.networks import hardware
from voicevote.parallel import cores
from voicevote.shards import WHOLE, Shard
from voicevote.store import Row, Shelf

log = logging.getLogger(__name__)


def run(
    manifest: Path,
    voices: Path,
    conversions: Path,
    encoder: Path,
    probabilities: Path,
    validation: Path,
    audio_store: Path,
    store: Path,
    converter: str,
    finetune: Mapping[str, Any],
    seed: int,
    device: str,
    precision: str,
) -> None:
    files = manifest, voices, conversions, encoder, audio_store, store
    planned, shelf = fill(WHOLE, *files, converter, finetune, seed, device, precision)
    table = pd.read_parquet(manifest)
    fits.write(probabilities, validation, table, voices, planned, shelf, converter)


def fill(
    shard: Shard,
    manifest: Path,
    voices: Path,
    conversions: Path,
    encoder: Path,
    audio_store: Path,
    store: Path,
    converter: str,
    finetune: Mapping[str, Any],
    seed: int,
    device: str,
    precision: str,
) -> tuple[list[fits.Fit], Shelf]:
    described = provenance.read_json(encoder)
    check_family(described["model"], described["family"])
    precision = precisions.settle(device, precision, store, described["sha256"])
    place, dtype = hardware.choose(device, precision)
    torch.set_num_threads(cores())
    shelf = Shelf.of(
        store,
        "finetune",
        code=code_digest(__name__),
        sha256=described["sha256"],
        precision=str(dtype),
        finetune=finetune,
        seed=seed,
    )
    table = pd.read_parquet(manifest)
    labels = sorted(set(table.label))
    converted = Shelf(audio_store / parquet.about(conversions)["shelf"])

    def row(fit: fits.Fit, lesson: Lesson) -> Row:
        name = f"fold {fit.fold}, {'pooled' if fit.pooled else f'voice {fit.voices[0]}'}"
        log.info("%s, %s: validating on %s.", converter, name, ", ".join(lesson.validators))
        folder = hub.locate(described["model"], described["revision"])
        network = Network(folder, len(lesson.classes), seed, place, dtype)
        readers = speech.readers(sorted(lesson.keys), speech.sources(table), converted)
        with shelf.scratch() as file:
            frames = Frames(file, ((key, network.front_end(read())) for key, read in readers))
            saved = Checkpoint(shelf.folder, fit.key)
            curve = train(
                network, frames, lesson.training, lesson.validation, finetune, seed, saved
            )
            outcome = _outcome(network, frames, lesson, np.isin(labels, lesson.classes), len(table))
        return {**fits.record(fit, outcome, shelf), "name": name, **curve}

    planned = _plan(table, voices, conversions, seed)
    trained = 0
    for fit, lesson in shard.share(planned):
        if not fits.done(fit, table, shelf):
            shelf.add([row(fit, lesson)])
            trained += 1
        Checkpoint(shelf.folder, fit.key).remove()
    log.info("%s: trained %d classifiers.", converter, trained)
    return [fit for fit, _ in planned], shelf


def _outcome(
    network: Network, frames: Frames, lesson: Lesson, taught: Mask, recordings: int
) -> fits.Outcome:
    """Calibrated by one temperature, on the validation speakers."""
    scores = logits(network, frames.of(example.keys for example in lesson.validation))
    truth = np.array([example.label for example in lesson.validation])
    sharpness = calibration.sharpness(scores[truth >= 0], truth[truth >= 0])
    held_out = np.full((recordings, len(taught)), np.nan)
    held_out[lesson.places] = probabilities_of(scores, sharpness, taught)
    tested = probabilities_of(logits(network, frames.of(lesson.test)), sharpness, taught)
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    return fits.Outcome(
        tested, held_out, {"sharpness": np.array([sharpness]), "taught": taught, **weights}
    )


def _plan(
    table: pd.DataFrame, voices: Path, conversions: Path, seed: int
) -> list[tuple[fits.Fit, Lesson]]:
    """Every fit with its lesson, so that a fold that cannot have one fails before any training."""
    keys = fits.keys(conversions)
    targets = pd.read_parquet(voices).groupby("fold").speaker.agg(set)
    planned = []
    for fit in fits.plan(table, voices, conversions):
        lesson = Lesson.of(table, fit, keys, targets[fit.fold], seed)
        planned.append((fit._replace(key=digest(fit.key, lesson.validators)), lesson))
    return planned
