"""What a classifier provides. Scaling, class balance and calibration are done around it."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Labels = NDArray[np.intp]
Mask = NDArray[np.bool_]
Parameters = Mapping[str, NDArray[Any]]  # all that a scorer has learnt, as it is saved in a model


class Classifier(Protocol):
    """A function whose module also has `score(parameters, features)`.

    That maps rows x dimensions to rows x classes, and higher is likelier.
    """

    def __call__(
        self,
        features: Array,
        labels: Labels,
        weights: Array,
        settings: Mapping[str, Any],
        seed: int,
    ) -> list[Parameters]:
        """Fit one scorer for each row of `weights` (fits x rows), in which 0 leaves a row out.

        The fits come together so that they can share work. `features` are standardised, and
        `labels` hold every class from 0 up, though one fit's weights may leave a class out.
        The setting `c` has a value for each fit. Called from several threads at once.
        """
