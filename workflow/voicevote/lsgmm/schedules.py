"""The noise schedules: x_t = alpha x_0 + sigma noise, from dx = -beta x dt / 2 + gamma dw."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

VARIANCE = 0.01  # of each cluster of the data
EARLIEST = 1e-5


class Level(NamedTuple):
    alpha: Tensor
    sigma: Tensor
    beta: Tensor
    gamma: Tensor

    @property
    def variance(self) -> Tensor:
        """Of a noised cluster."""
        return self.alpha.square() * VARIANCE + self.sigma.square()


def _exploding(t: Tensor) -> Level:
    rate = 2 * math.log(25)
    return Level(torch.ones_like(t), ((rate * t).expm1() / rate).sqrt(), 0 * t, 25**t)


def _preserving(integral: Tensor, beta: Tensor) -> Level:
    return Level((-integral / 2).exp(), (-(-integral).expm1()).sqrt(), beta, beta.sqrt())


def _linear(t: Tensor) -> Level:
    return _preserving(0.1 * t + 9.95 * t**2, 0.1 + 19.9 * t)


def _subpreserving(t: Tensor) -> Level:
    alpha, sigma, beta, gamma = _linear(t)
    return Level(alpha, sigma**2, beta, gamma * sigma * (1 + alpha**2).sqrt())


def _printed_cosine(t: Tensor) -> Level:
    return _preserving(t + 2 / math.pi * (t / 2).sin(), 1 + (t / 2).cos() / math.pi)


def _true_cosine(t: Tensor) -> Level:
    start, pace = (math.pi / 2 * share / 1.008 for share in (0.008, 0.99))
    angle = start + pace * t
    return _preserving(-2 * (angle.cos() / math.cos(start)).log(), 2 * pace * angle.tan())


SCHEDULES: dict[str, Callable[[Tensor], Level]] = {
    "vp": _linear,
    "sub-vp": _subpreserving,
    "ve": _exploding,
    "cosine": _printed_cosine,
    "true-cosine": _true_cosine,
}


def level(schedules: Sequence[str], times: Tensor) -> Level:
    """Schedules x 1 x 1 x times. Early times need double precision on the way."""
    stacked = torch.stack([torch.stack(SCHEDULES[name](times.double())) for name in schedules], 1)
    return Level(*stacked.to(times.dtype)[:, :, None, None])
