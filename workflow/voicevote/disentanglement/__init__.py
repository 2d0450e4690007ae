"""Whether a representation keeps the factors of its data apart.

Each function takes `latents` (rows x L) and `factors` (rows x F), as arrays or data frames. Factors
of text are categories, and so are those that `categorical` lists by position or name.
"""

from voicevote.disentanglement.importance import dci, decimation, kendall
from voicevote.disentanglement.information import midci, mig, modularity, mutual_information
from voicevote.disentanglement.interventions import factor_vae, z_diff
from voicevote.disentanglement.linear import explicitness, sap
from voicevote.disentanglement.tables import evaluate

__all__ = [
    "dci",
    "decimation",
    "evaluate",
    "explicitness",
    "factor_vae",
    "kendall",
    "midci",
    "mig",
    "modularity",
    "mutual_information",
    "sap",
    "z_diff",
]
