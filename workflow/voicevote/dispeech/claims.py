"""The paper's claims, each as a test of one model's scores.

The paper prints no scores, so the thresholds are ours.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import pandas as pd

from voicevote.dispeech import ACTIVE

FORMANTS, PITCH = ["F1", "F2", "F3"], ["F0", "fade"]
NEAR_PERFECT, PREDICTABLE = 0.9, 0.5
KEYS = ["model", "latents", "variant"]


class Scores(NamedTuple):
    """Of one model's latents: all of them, or the active ones."""

    z_diff: float
    mig: float
    disentanglement: float
    completeness: float
    midci_completeness: float
    factors: pd.DataFrame
    decimation: pd.DataFrame  # by factor and the number removed


def _ranking(s: Scores) -> tuple[bool, str]:
    middle = s.disentanglement, s.completeness
    holds = s.z_diff >= NEAR_PERFECT and s.z_diff > max(middle) and min(middle) > s.mig
    return holds, f"Z-diff {s.z_diff:.2f}; D, C {_listed(pd.Series(middle))}; MIG {s.mig:.2f}"


def _formants(s: Scores) -> tuple[bool, str]:
    tops, complete = s.decimation.top[:, 0][FORMANTS], s.factors.dci_completeness
    holds = tops.is_unique and complete[FORMANTS].min() > complete[PITCH].max()
    return holds, f"latents {', '.join(map(str, tops))}; C {_listed(complete)}"


def _redundancy(s: Scores) -> tuple[bool, str]:
    left = s.decimation.r2[:, 1][FORMANTS]
    return left.min() >= PREDICTABLE, f"R² {_listed(left)}"


def _reordering(s: Scores) -> tuple[bool, str]:
    return s.factors.dci_kendall.min() > 0, f"K {_listed(s.factors.dci_kendall)}"


def _caution(s: Scores) -> tuple[bool, str]:
    return _less(s.midci_completeness, s.completeness, "C")


def _nearness(s: Scores) -> tuple[bool, str]:
    return _less(s.factors.midci_kendall.mean(), s.factors.dci_kendall.mean(), "K")


CLAIMS: dict[str, tuple[str, Callable[[Scores], tuple[bool, str]]]] = {
    "Z-diff is near perfect, DCI middling and MIG lowest": (
        f"Z-diff is at least {NEAR_PERFECT} and above D and C, which are above MIG.",
        _ranking,
    ),
    "Each formant has its own latent; F0 and fade score poorly": (
        "The formants' top latents differ, and each formant's C is above those of F0 and fade.",
        _formants,
    ),
    "A factor stays predictable without its top latent": (
        f"Each formant's R² is at least {PREDICTABLE} after one removal.",
        _redundancy,
    ),
    "The order of importance changes during decimation": (
        "For every factor, DCI's ranking differs from the order of removal.",
        _reordering,
    ),
    "MIDCI's completeness is less optimistic than DCI's": ("Its C is lower.", _caution),
    "MIDCI is nearer than DCI to the order of removal": (
        "Its mean Kendall distance over the factors is lower.",
        _nearness,
    ),
}


def judge(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each model, variant and claim."""
    metrics = tables["metrics"].set_index(["model", "latents", "metric"]).value.to_dict()
    decimations = tables["decimation"].groupby(KEYS)
    rows = []
    for key, factors in tables["factors"].groupby(KEYS, sort=False):
        model, latents, variant = key
        names = "z_diff", "mig", "dci_disentanglement", "dci_completeness", "midci_completeness"
        ending = f"_{ACTIVE}" * (variant == ACTIVE)
        scores = Scores._make(
            [
                *(metrics[model, latents, name + ending] for name in names),
                factors.set_index("factor"),
                decimations.get_group(key).set_index(["factor", "removed"]),
            ]
        )
        rows += [(*key, claim, *test(scores)) for claim, (_, test) in CLAIMS.items()]
    return pd.DataFrame(rows, columns=[*KEYS, "claim", "holds", "seen"])


def _less(midci: float, dci: float, name: str) -> tuple[bool, str]:
    return midci < dci, f"{name} {midci:.2f} against {dci:.2f}"


def _listed(values: pd.Series) -> str:
    return ", ".join(f"{value:.2f}" for value in values)
