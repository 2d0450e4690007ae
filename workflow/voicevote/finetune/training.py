"""Train a network by the recipe."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from voicevote.finetune.checkpoint import Checkpoint
from voicevote.finetune.frames import Frames
from voicevote.finetune.inference import finite, logits
from voicevote.finetune.network import Network
from voicevote.finetune.schedule import decay

LARGEST_GRADIENT = 5.0
CURVE = ("epoch", "loss", "accuracy", "rate")

log = logging.getLogger(__name__)


class Example(NamedTuple):
    keys: list[str]  # of the recording in each voice that it may be heard in
    label: int  # an output of the head, or -1 for a class that is not trained on


class Step(NamedTuple):
    keys: list[str]
    labels: list[int]
    seed: int  # of dropout and LayerDrop


@dataclass
class Progress:
    curve: dict[str, list[float]] = field(default_factory=lambda: {name: [] for name in CURVE})
    losses: list[float] = field(default_factory=list)  # summed for each step of this epoch so far
    best: dict[str, Tensor] = field(default_factory=dict)


def train(
    network: Network,
    frames: Frames,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: Mapping[str, Any],
    seed: int,
    checkpoint: Checkpoint,
) -> dict[str, list[float]]:
    """Leave the network as it was after its best epoch, and return the learning curve."""
    encoder = [*network.projection.parameters(), *network.transformer.parameters()]
    optimiser = torch.optim.Adam(
        [{"params": encoder}, {"params": [network.head.weight]}], fused=True
    )
    done = _resume(network, optimiser, checkpoint)
    accuracies = done.curve["accuracy"]
    for epoch in range(len(accuracies) + 1, settings["epochs"] + 1):
        rates = [settings[name] * decay(accuracies) for name in ("encoder_rate", "head_rate")]
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate
        for step in steps(training, settings["batch"], seed, epoch)[len(done.losses) :]:
            done.losses.append(_learn(network, optimiser, frames, step))
            if checkpoint.due():
                states = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                checkpoint.save({**states, "progress": vars(done)})

        guesses = logits(network, frames.of(example.keys for example in validation)).argmax(axis=1)
        accuracy = float(np.mean(guesses == [example.label for example in validation]))
        if accuracy >= max(accuracies, default=0):
            done.best = {name: t.to("cpu", copy=True) for name, t in network.state_dict().items()}
        point = epoch, sum(done.losses) / len(training), accuracy, rates[0]
        log.info("Epoch %d: training loss %.4f, validation accuracy %.4f, rate %.3g.", *point)
        for name, value in zip(CURVE, point, strict=True):
            done.curve[name].append(value)
        done.losses.clear()
    network.load_state_dict(done.best)
    return done.curve


def steps(training: Sequence[Example], batch: int, seed: int, epoch: int) -> list[Step]:
    """An epoch's batches, with every recording in one of its voices.

    All chance is drawn here, from the seed and the epoch, so a checkpoint needs no random state.
    """
    rng = np.random.default_rng([seed, epoch])
    order = [training[index] for index in rng.permutation(len(training)).tolist()]
    keys = [example.keys[rng.integers(len(example.keys))] for example in order]
    labels = [example.label for example in order]
    return [
        Step(keys[start : start + batch], labels[start : start + batch], int(rng.integers(2**32)))
        for start in range(0, len(order), batch)
    ]


def _resume(network: Network, optimiser: torch.optim.Adam, checkpoint: Checkpoint) -> Progress:
    if not (state := checkpoint.load()):
        return Progress()
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    done = Progress(**state["progress"])
    log.info("Resuming after step %d of epoch %d.", len(done.losses), len(done.curve["epoch"]) + 1)
    return done


def _learn(network: Network, optimiser: torch.optim.Adam, frames: Frames, step: Step) -> float:
    """Take one step, and return the sum of its recordings' losses."""
    network.train()
    torch.manual_seed(step.seed)
    recordings = [frames[key] for key in step.keys]
    total = torch.zeros((), device=network.device)
    for group in _groups([len(recording) for recording in recordings], network.room):
        logits = network([recordings[index] for index in group])
        labels = torch.tensor([step.labels[index] for index in group], device=network.device)
        loss = nn.functional.cross_entropy(logits, labels, reduction="sum")
        (loss / len(recordings)).backward()
        total += loss.detach()
    norm = nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
    finite(total + norm, "loss or gradients")
    optimiser.step()
    optimiser.zero_grad()
    return total.item()


def _groups(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """A batch in parts that fit the room when padded. A longer recording is alone in its part."""
    rest = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    while rest:
        count = max(1, room // lengths[rest[0]])
        yield rest[:count]
        rest = rest[count:]
