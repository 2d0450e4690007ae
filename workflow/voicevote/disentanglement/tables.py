"""Every metric at once, as tables."""

from typing import Any

import numpy as np
import pandas as pd

from voicevote.disentanglement import importance, information, interventions, linear
from voicevote.disentanglement.sample import Names, Sample


def evaluate(
    latents: Any, factors: Any, categorical: Names = (), decimate: bool = False
) -> dict[str, pd.DataFrame]:
    """The tables `metrics`, `factors`, `latents` and `matrix`, and if asked two more.

    Those are `decimation`, and the `importances` at each of its steps.
    """
    data = latents, factors, categorical
    sample = Sample.of(*data)
    codes, names = pd.DataFrame(latents).columns, pd.DataFrame(factors).columns
    structures = {"dci": importance.dci(*data), "midci": information.midci(*data)}
    gaps = information.gaps(structures["midci"].matrix)
    metrics = {
        "z_diff": interventions.z_diff(*data),
        "mig": gaps.mean(),
        **{
            f"{name}_{aspect}": getattr(structure, aspect)
            for name, structure in structures.items()
            for aspect in ("disentanglement", "completeness", "informativeness")
        },
        "factor_vae": interventions.factor_vae(*data),
        "sap": linear.sap(*data),
        "modularity": information.modularity(*data),
        "explicitness": linear.explicitness(*data),
    }
    by_factor = pd.DataFrame({"factor": names, "categorical": sample.categorical})
    by_factor = by_factor.assign(levels=sample.levels.max(axis=0) + 1, mig=gaps)
    by_latent = pd.DataFrame({"latent": codes, "deviation": sample.latents.std(axis=0)})
    matrix = by_latent[["latent"]].merge(by_factor.factor, how="cross")
    for name, structure in structures.items():
        by_factor[f"{name}_completeness"] = structure.per_factor
        by_factor[f"{name}_informativeness"] = structure.informativeness_per_factor
        by_latent[f"{name}_disentanglement"] = structure.per_latent
        matrix[name] = structure.matrix.ravel()
    tables = {"factors": by_factor, "latents": by_latent, "matrix": matrix}
    if decimate:
        removals = importance.decimation(*data)
        for name, structure in structures.items():
            pairs = zip(removals, structure.matrix.T, strict=True)
            by_factor[f"{name}_kendall"] = [importance.kendall(r.order, own) for r, own in pairs]
            metrics[f"{name}_kendall"] = by_factor[f"{name}_kendall"].mean()
        steps = np.arange(len(codes))
        tables["decimation"] = pd.concat(
            pd.DataFrame({"factor": name, "removed": steps, "r2": r.scores, "top": codes[r.order]})
            for name, r in zip(names, removals, strict=True)
        ).reset_index(drop=True)
        cells = pd.MultiIndex.from_product(
            [names, steps, codes], names=["factor", "removed", "latent"]
        )
        importances = pd.Series(np.ravel([r.importances for r in removals]), cells)
        tables["importances"] = importances.dropna().reset_index(name="importance")
    return {"metrics": pd.DataFrame(metrics.items(), columns=["metric", "value"]), **tables}
