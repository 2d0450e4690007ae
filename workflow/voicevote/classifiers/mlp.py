"""A perceptron with one hidden layer, trained for a fixed number of epochs.

It learns in a few hundred directions that hold most of the features' variance, and all fits advance
together, as parts of one wide network.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from scipy.special import ndtr
from torch import Tensor
from torch.nn import functional
from torch.optim.adamw import adamw

from voicevote.classifiers.base import Array, Labels, Parameters

DIRECTIONS = 512
BATCH = 256
LEARNING_RATE = 7e-3
WEIGHT_DECAY = 1.0
DROPOUT = 0.3
SMOOTHING = 0.1
FEWEST_STEPS = 100  # for corpora of only a batch or two


def mlp(
    features: Array, labels: Labels, weights: Array, settings: Mapping[str, Any], seed: int
) -> list[Parameters]:
    torch.set_num_threads(1)  # the other cores have other classifiers
    basis = _basis(features, seed)
    inputs = features @ basis
    scale = inputs.std() or 1
    costs = (weights / weights.mean(axis=1, keepdims=True)).astype(np.float32)
    rows, truth, shares = map(torch.from_numpy, (inputs / scale, labels, costs))
    trained = _train(rows, truth, shares, settings, seed)
    return [
        {"inner": basis @ inner / scale, "inner_bias": bias, "outer": outer, "outer_bias": offset}
        for inner, bias, outer, offset in zip(*(part.numpy() for part in trained), strict=True)
    ]


def score(parameters: Parameters, features: Array) -> Array:
    # In float64, since a product's rounding depends on a row's place among the others.
    hidden = features.astype(float) @ parameters["inner"] + parameters["inner_bias"]
    scores = hidden * ndtr(hidden) @ parameters["outer"] + parameters["outer_bias"]
    return np.asarray(scores, np.float32)


def _basis(features: Array, seed: int) -> Array:
    """Random mixtures of the rows, made orthogonal with the least change.

    They all vary about as much. Along principal components, Adam would magnify the faint ones.
    """
    rng = np.random.default_rng(seed)
    mixtures = features.T @ rng.standard_normal((len(features), DIRECTIONS), np.float32)
    squares, axes = np.linalg.eigh(mixtures.T @ mixtures)
    kept = squares > 1e-5 * squares[-1]
    return np.asarray(mixtures @ (axes[:, kept] / np.sqrt(squares[kept]) @ axes[:, kept].T))


def _train(
    inputs: Tensor, truth: Tensor, costs: Tensor, settings: Mapping[str, Any], seed: int
) -> list[Tensor]:
    """Each layer's weights and biases, with the fits along their first axis."""
    random = torch.Generator().manual_seed(seed)
    fits, width, classes = len(costs), settings["hidden"], int(truth.max()) + 1

    def layer(before: int, after: int, gain: float) -> list[Tensor]:
        bound = gain * before**-0.5
        weight = torch.empty(fits, before, after).uniform_(-bound, bound, generator=random)
        return [weight.requires_grad_(), torch.zeros(fits, 1, after, requires_grad=True)]

    inner, bias, outer, offset = learnt = [
        *layer(DIRECTIONS, width, 0.1),
        *layer(width, classes, 1),
    ]
    batches = -(-len(truth) // BATCH)
    epochs = max(settings["epochs"], -(-FEWEST_STEPS // batches))
    step = _optimiser(learnt, epochs * batches)
    for _ in range(epochs):
        for batch in torch.randperm(len(truth), generator=random).tensor_split(batches):
            hidden = functional.gelu(bias.baddbmm(inputs[batch].expand(fits, -1, -1), inner))
            kept = torch.rand(len(batch), width, generator=random) > DROPOUT
            logits = offset.baddbmm(hidden * (kept / (1 - DROPOUT)), outer)
            losses = functional.cross_entropy(
                logits.mT,
                truth[batch].expand(fits, -1),
                reduction="none",
                label_smoothing=SMOOTHING,
            )
            step((losses * costs[:, batch]).mean(dim=1).sum())
    return [part.detach() for part in learnt]


def _optimiser(learnt: list[Tensor], steps: int) -> Callable[[Tensor], None]:
    """AdamW with a cosine schedule. torch's class would first import its compiler, for a second."""
    means, squares = ([torch.zeros_like(part) for part in learnt] for _ in range(2))
    counts = [torch.zeros(()) for _ in learnt]
    options: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "fused": True}
    options |= {"weight_decay": WEIGHT_DECAY, "amsgrad": False, "maximize": False}

    @torch.no_grad()
    def step(loss: Tensor) -> None:
        slopes = [slope.contiguous() for slope in torch.autograd.grad(loss, learnt)]
        rate = LEARNING_RATE * (1 + math.cos(math.pi * counts[0] / steps)) / 2
        adamw(learnt, slopes, means, squares, [], counts, lr=rate, **options)

    return step
