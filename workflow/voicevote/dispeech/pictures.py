"""Which figures the study's page has, and their captions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote.dispeech import ACTIVE, ALL, plots
from voicevote.report.canvas import Gallery, Picture

OVERALL = {
    "z_diff": "Z-diff",
    "mig": "MIG",
    "dci_disentanglement": "D",
    "dci_completeness": "C",
    "dci_informativeness": "I",
}
Tables = Mapping[str, pd.DataFrame]


def metrics(
    own: Tables, images: NDArray[np.floating], values: list[float], save: Gallery
) -> list[Picture]:
    """`own` are the tables of one model."""
    overall = own["metrics"].set_index("metric").loc[list(OVERALL), ["value"]].rename(OVERALL)
    everything = _variant(own, ALL)
    by_factor = everything["factors"].set_index("factor").rename(columns=OVERALL)
    return [
        save(
            "1a-metrics",
            plots.bars(overall, "Metrics"),
            "(a) D, C and I are DCI's disentanglement, completeness and informativeness.",
        ),
        save(
            "1b-factors",
            plots.bars(by_factor[["MIG", "C", "I"]], "Metrics by factor"),
            "(b) MIG, completeness and informativeness (test R²) of each factor.",
        ),
        save(
            "1c-dci",
            plots.structure(everything, "dci", "DCI"),
            "(c) Each latent's share of the importance for each factor, in per cent. The thin dark "
            "bars are the weights of D and C in their means.",
        ),
        save(
            "1d-traversals",
            plots.traversals(images, values, everything["latents"].kl),
            "(d) The spectrogram that is decoded as one latent moves, from the code of one vowel. "
            "Frequency runs upwards.",
        ),
    ]


def decimation(own: Tables, save: Gallery) -> list[Picture]:
    everything, active = _variant(own, ALL), _variant(own, ACTIVE)["decimation"]
    pictures = [
        save(
            "2a-decimation",
            plots.decimation(everything["decimation"], "Latent decimation"),
            "(a) Each factor's most important latent is removed, and its predictor fitted again.",
        ),
        save(
            "2b-rankings",
            plots.rankings(everything["importances"].query("factor == 'F1'"), "Decimation of F1"),
            "(b) The latents that are left at each step, with the most important on top.",
        ),
    ]
    if len(active):
        plot = plots.decimation(active, "Without dead latents")
        pictures.append(save("2a-decimation-active", plot, "As (a), from the active latents."))
    return pictures


def midci(own: Tables, save: Gallery) -> list[Picture]:
    caption = (
        "The share of each factor's entropy that each latent holds, in per cent. I is a lower "
        "bound on the share that all latents hold together."
    )
    return [save("3-midci", plots.structure(_variant(own, ALL), "midci", "MIDCI"), caption)]


def kendall(factors: pd.DataFrame, save: Gallery) -> list[Picture]:
    columns = {"dci_kendall": "DCI", "midci_kendall": "MIDCI"}
    return [
        save(
            f"4-kendall-{variant}",
            plots.bars(
                rows.groupby("factor", sort=False)[list(columns)].mean().rename(columns=columns),
                f"From {variant} latents",
                "Kendall distance",
            ),
            "The distance of each ranking from the order of removal, as the mean over the models. "
            "0 is the same order, and 1 the reverse.",
        )
        for variant, rows in factors.groupby("variant", sort=False)
    ]


def _variant(tables: Tables, variant: str) -> dict[str, pd.DataFrame]:
    return {name: t[t.variant == variant] for name, t in tables.items() if "variant" in t}
