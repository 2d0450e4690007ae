"""Whether each model keeps the content and reaches the speaker, in two dimensions and in ten."""

import pandas as pd
import torch
from torch import Tensor

from voicevote.lsgmm import MODELS, losses, mixtures, runs
from voicevote.lsgmm.training import Recipe, Trainer

PAIRS = 1000


def run(recipe: Recipe) -> pd.DataFrame:
    return pd.concat(map(_measure, [Trainer(recipe, mixtures.plane()), Trainer(recipe)]))


def _measure(trainer: Trainer) -> pd.DataFrame:
    samplers, (content, speaker) = trainer.converters(), trainer.truth
    source, target = trainer.truth.draw(PAIRS, trainer.random), speaker.draw(PAIRS, trainer.random)
    converted = torch.stack([sampler.convert(source, target) for sampler in samplers])
    gap = content.offset.norm(dim=-2, keepdim=True)

    def along(x: Tensor) -> Tensor:
        """The content on the line through its two clusters, from their middle."""
        return torch.matmul((content.offset / gap).mT, content.coordinates(x) - content.centre)

    before, after = along(source), along(converted)
    batch = trainer.batch()
    return runs.table(
        trainer,
        {"dimensions": [source.shape[-2]], "model": MODELS},
        correlation=torch.cosine_similarity(_centred(before), _centred(after), dim=-1)[..., 0],
        spread=(after - after.sign() * gap).std(dim=(-2, -1)),
        speaker_error=(speaker.coordinates(converted) - target).norm(dim=-2).mean(dim=-1),
        match=losses.match(samplers[0].content, samplers[0].speaker, batch, trainer.truth),
    ).assign(match=lambda rows: rows.match.where(rows.model == MODELS[0]))


def _centred(x: Tensor) -> Tensor:
    return x - x.mean(dim=-1, keepdim=True)
