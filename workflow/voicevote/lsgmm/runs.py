"""From tensors of runs to tables."""

from collections.abc import Iterable, Mapping

import pandas as pd
import torch
from torch import Tensor

from voicevote.lsgmm.training import Trainer


def table(trainer: Trainer, axes: Mapping[str, Iterable[object]], **values: Tensor) -> pd.DataFrame:
    """A row for each run. `axes` name the leading axes before the schedules and the datasets."""
    named = {**axes, "schedule": trainer.recipe.schedules, "dataset": range(len(trainer.data))}
    index = pd.MultiIndex.from_product(list(named.values()), names=list(named))
    columns = zip(values, torch.broadcast_tensors(*values.values()), strict=True)
    found = {name: value.detach().double().flatten().numpy() for name, value in columns}
    return pd.DataFrame(found, index).reset_index()
