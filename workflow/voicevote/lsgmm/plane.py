"""Figure 1: the data, the learnt scores and the conversions in two dimensions, as points."""

import pandas as pd
import torch
from torch import Tensor

from voicevote.lsgmm import MODELS, mixtures
from voicevote.lsgmm.schedules import level
from voicevote.lsgmm.training import Recipe, Trainer

POINTS = 300
TIME = 0.1  # at which the scores are drawn


def run(recipe: Recipe) -> pd.DataFrame:
    """Rows have a `kind`, perhaps a `model`, and x and y; an arrow also has u and v."""
    trainer = Trainer(recipe._replace(schedules=recipe.schedules[:1]), mixtures.plane())
    samplers, truth, random = trainer.converters(), trainer.truth, trainer.random
    first, second = (
        truth.speaker._replace(centre=side * truth.speaker.offset, offset=0 * truth.speaker.offset)
        for side in (-1, 1)
    )
    source, target = (truth._replace(speaker=own).draw(POINTS, random) for own in (first, second))
    grid = torch.cartesian_prod(torch.linspace(-1, 1, 12), torch.linspace(-1.5, 1.5, 12)).T
    now, learnt = level(trainer.recipe.schedules, torch.tensor([TIME])), samplers[0].speaker
    rows = [
        _points("source", "", source),
        _points("target", "", target),
        _points("content score", "", grid, samplers[0].content(grid, now, grid)),
        _points("speaker score", "", grid, learnt.score(learnt.coordinates(grid), now)),
        _points("speaker line", "", learnt.basis),
    ]
    voice = truth.speaker.coordinates(target)
    for model, sampler in zip(MODELS, samplers, strict=True):
        rows += [
            _points("content line", model, sampler.content.basis),
            _points("converted", model, sampler.convert(source, voice)),
            _points("self-converted", model, sampler.convert(target, voice)),
        ]
    return pd.concat(rows)


def _points(kind: str, model: str, *pairs: Tensor) -> pd.DataFrame:
    columns = torch.cat([pair.reshape(2, -1) for pair in pairs]).numpy()
    return pd.DataFrame(dict(zip("xyuv", columns, strict=False))).assign(kind=kind, model=model)
