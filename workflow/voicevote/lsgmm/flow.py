"""Theorem 3: both networks descend together from random bases, with L_reg and without."""

import pandas as pd
import torch
from torch import Tensor

from voicevote.lsgmm import losses, mixtures, runs
from voicevote.lsgmm.mixtures import Subspace
from voicevote.lsgmm.networks import Unconditional
from voicevote.lsgmm.training import Recipe, Trainer

RECORDS = 100


def run(recipe: Recipe) -> pd.DataFrame:
    trainer, weights = Trainer(recipe), [0, recipe.regulariser]
    content, speaker = (
        Unconditional(  # each run twice, from the same start
            Subspace(*(torch.stack([part.detach()] * 2) for part in start.subspace)), trainer.width
        )
        for start in (trainer.new_content(trainer.width), trainer.new_speaker(trainer.runs))
    )
    weight = torch.tensor(weights)[:, None, None]

    def loss() -> Tensor:
        batch, own = trainer.batch(), speaker.subspace
        return losses.denoising(content, own, batch) + weight * losses.regulariser(own, batch)

    recorded = set(torch.linspace(0, recipe.steps, RECORDS + 1).round().tolist())
    errors = {
        step: mixtures.error(content.basis.detach(), trainer.truth.content.basis)
        for step in trainer.descend([content, speaker], loss)
        if step in recorded
    }
    stacked = torch.stack(list(errors.values()))
    return runs.table(trainer, {"step": list(errors), "regulariser": weights}, error=stacked)
