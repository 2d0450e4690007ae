"""Conversion under the linear model x = A_Z z + A_G g: take the speaker's offset off the features.

All targets are then the same up to a shift, so there is one voice.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote.converters.base import Array, Converter


class Subspace(Converter):
    enrolled = True

    @staticmethod
    def adapt(features: Array, speakers: NDArray[np.str_], training: NDArray[np.bool_]) -> Array:
        """Subtract each speaker's mean, shrunk towards the training mean if recordings are few."""
        groups = pd.DataFrame(features).groupby(speakers)
        means, counts = groups.mean().to_numpy(), groups.size().to_numpy()[:, None]
        index = groups.ngroup().to_numpy()
        centre = features[training].mean(axis=0)
        offsets = means - centre
        prior = _prior_recordings(
            features[training] - centre, offsets[index[training]], index[training]
        )
        shrunk: Array = (centre + offsets * counts / (counts + prior)).astype(features.dtype)
        return np.asarray(features - shrunk[index])


def _prior_recordings(centred: Array, offsets: Array, index: NDArray[np.intp]) -> float:
    """How many recordings the training mean is worth: variance within speakers over that between.

    Both come from a one-way analysis of variance, averaged over the standardised dimensions.
    """
    rows, speakers = len(index), len(np.unique(index))
    scale = centred.std(axis=0) + np.finfo(np.float32).eps
    within = np.square((centred - offsets) / scale).sum() / max(rows - speakers, 1)
    among = np.square(offsets / scale).sum() / max(speakers - 1, 1)
    between = (among - within) * speakers / rows
    return float(within / between) if between > 0 else np.inf
