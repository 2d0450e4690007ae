"""The losses, each with a value for every run."""

from typing import NamedTuple

import torch
from torch import Tensor

from voicevote.lsgmm.mixtures import Mixture, Subspace
from voicevote.lsgmm.networks import Content
from voicevote.lsgmm.schedules import Level


class Batch(NamedTuple):
    """What the learner sees. Of the true subspaces, that is only the speaker's coordinates."""

    clean: Tensor
    noised: Tensor
    noise: Tensor
    level: Level
    speaker: Tensor  # of `noised`


def match(content: Content, speaker: Subspace, batch: Batch, truth: Mixture) -> Tensor:
    """L_match, which needs the true score and so serves only to evaluate."""
    score = content(batch.noised, batch.level, batch.clean)
    score = score + speaker.score(batch.speaker, batch.level)
    return _mean_square(score - truth.score(batch.noised, batch.level))


def denoising(content: Content, speaker: Subspace, batch: Batch) -> Tensor:
    """L_cmatch, weighted by sigma². At the states of a reverse run, it is L_rematch."""
    score = content(batch.noised, batch.level, batch.clean)
    return _mean_square(torch.addcmul(_unexplained(speaker, batch), batch.level.sigma, score))


def regulariser(speaker: Subspace, batch: Batch) -> Tensor:
    """L_reg: the same from the speaker's score alone."""
    return _mean_square(_unexplained(speaker, batch))


def _unexplained(speaker: Subspace, batch: Batch) -> Tensor:
    return batch.level.sigma * speaker.score(batch.speaker, batch.level) + batch.noise


def _mean_square(x: Tensor) -> Tensor:
    return (x * x).sum(dim=(-2, -1)) / x.shape[-1]
