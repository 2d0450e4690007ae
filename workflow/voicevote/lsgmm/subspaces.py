"""Figure 2: how near each model comes to the content's subspace, at each width."""

import pandas as pd
import torch

from voicevote.lsgmm import DIMENSIONS, MODELS, mixtures, runs
from voicevote.lsgmm.networks import Conditional
from voicevote.lsgmm.training import Recipe, Trainer

WIDTHS = range(1, 2 * DIMENSIONS + 1)


def run(recipe: Recipe) -> pd.DataFrame:
    trainer, widths = Trainer(recipe), torch.tensor(WIDTHS)[:, None, None]
    speaker = trainer.speaker()
    first = trainer.fit(trainer.new_content(widths), speaker)
    second = trainer.fit(
        Conditional(trainer.columns(widths), widths, first.basis), speaker, haste=2
    )
    bases = torch.stack([first.basis, second.basis])
    return runs.table(
        trainer,
        {"model": MODELS, "d_u": WIDTHS},
        error=mixtures.error(bases, trainer.truth.content.basis),
        skew=(bases.mT @ bases - first.used * torch.eye(len(WIDTHS))).abs().amax(dim=(-2, -1)),
    )
