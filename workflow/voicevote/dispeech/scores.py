"""A VAE's scores, from all its latents and from just the active ones."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from voicevote.disentanglement import evaluate
from voicevote.dispeech import ACTIVE, ALL, SCORES

LEAST_DIVERGENCE = 0.01  # of an active latent, in nats


def tables(
    codes: pd.DataFrame, factors: pd.DataFrame, divergences: pd.Series, own: Mapping[str, float]
) -> dict[str, pd.DataFrame]:
    """`own` are more metrics. Those of the active latents end in `_active`, and need two."""
    active = divergences > LEAST_DIVERGENCE
    variants = {ALL: evaluate(codes, factors, decimate=True)}
    if active.all():
        variants[ACTIVE] = variants[ALL]
    elif active.sum() > 1:
        variants[ACTIVE] = evaluate(codes.loc[:, active], factors, decimate=True)
    joined = {
        name: pd.concat({variant: found[name] for variant, found in variants.items()})
        .rename_axis(["variant", None])
        .reset_index(0)
        for name in SCORES
    }
    joined["latents"]["kl"] = divergences[joined["latents"].latent].to_numpy()
    values = {variant: dict(found["metrics"].to_numpy()) for variant, found in variants.items()}
    metrics = {
        **values[ALL],
        **{f"{name}_{ACTIVE}": values.get(ACTIVE, {}).get(name, np.nan) for name in values[ALL]},
        **own,
        "kl": divergences.sum(),
        "active_latents": active.sum(),
    }
    return joined | {"metrics": pd.DataFrame(metrics.items(), columns=["metric", "value"])}
