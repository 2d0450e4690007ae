"""A perceptron with one hidden layer, trained for a fixed number of epochs."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from voicevote.classifiers.base import Array, Labels, Parameters

BATCH = 64
LEARNING_RATE = 1e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.3
FEWEST_STEPS = 100  # for corpora of only a batch or two


def mlp(
    features: Array, labels: Labels, weights: Array, settings: Mapping[str, Any], seed: int
) -> list[Parameters]:
    inputs, truth = torch.from_numpy(features), torch.from_numpy(labels)
    return [_train(inputs, truth, torch.from_numpy(row).float(), settings, seed) for row in weights]


def _train(
    inputs: torch.Tensor,
    truth: torch.Tensor,
    weights: torch.Tensor,
    settings: Mapping[str, Any],
    seed: int,
) -> Parameters:
    torch.manual_seed(seed)
    network = nn.Sequential(
        nn.Linear(inputs.shape[1], settings["hidden"]),
        nn.GELU(),
        nn.Dropout(DROPOUT),
        nn.Linear(settings["hidden"], int(truth.max()) + 1),
    )
    rows = weights.nonzero()[:, 0]
    weights = weights / weights[rows].mean()
    batches = -(-len(rows) // BATCH)
    epochs = max(settings["epochs"], -(-FEWEST_STEPS // batches))
    optimiser = torch.optim.AdamW(
        network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * batches)
    for _ in range(epochs):
        for batch in rows[torch.randperm(len(rows))].tensor_split(batches):
            losses = nn.functional.cross_entropy(
                network(inputs[batch]), truth[batch], reduction="none", label_smoothing=0.1
            )
            optimiser.zero_grad()
            (losses * weights[batch]).mean().backward()
            optimiser.step()
            schedule.step()
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def score(parameters: Parameters, features: Array) -> Array:
    def layer(index: int, inputs: torch.Tensor) -> torch.Tensor:
        weight, bias = (torch.tensor(parameters[f"{index}.{name}"]) for name in ("weight", "bias"))
        return nn.functional.linear(inputs, weight, bias)

    return layer(3, nn.functional.gelu(layer(0, torch.from_numpy(features).float()))).numpy()
