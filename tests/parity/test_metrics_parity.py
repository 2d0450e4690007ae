"""The disentanglement metrics against disentanglement_lib's outputs."""

import numpy as np

from voicevote import disentanglement
from voicevote.disentanglement.structure import Structure


def test_the_metrics_of_each_table(vector, stand_ins):
    tables = sorted(stand_ins.vectors.glob("metrics/table_*.npz"))
    assert tables
    for table in tables:
        v = vector(f"metrics/{table.stem}")
        data, bins = (v.array("latents"), v.array("factors")), int(v.array("n_bins"))
        mi, entropy = disentanglement.mutual_information(*data, bins=bins)
        found = {
            "mi": mi,
            "factor_entropy": entropy,
            "mig": disentanglement.mig(*data, bins=bins),
            "modularity": disentanglement.modularity(*data, bins=bins),
        }
        structures = {
            "dci": Structure(v.array("importance"), list),
            "midci": disentanglement.midci(*data, bins=bins),
        }
        for name, structure in structures.items():
            found |= {
                f"{name}_d": structure.disentanglement,
                f"{name}_c": structure.completeness,
                f"{name}_d_per_latent": structure.per_latent,
                f"{name}_c_per_factor": structure.per_factor,
            }
        v.check(1e-9, **{name: np.array(value) for name, value in found.items()})
