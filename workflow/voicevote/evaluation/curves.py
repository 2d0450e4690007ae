"""Confusions, calibration and ROC curves of one classifier's test predictions."""

import numpy as np
import pandas as pd

from voicevote.classifiers.base import Mask
from voicevote.evaluation.metrics import Array, Codes

BINS = 10
FEWEST = 30  # cases in a bin, as long as that leaves two


def confusion(truth: Codes, predicted: Codes, classes: int) -> Codes:
    """Counts, with a row for each true label."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def reliability(truth: Codes, predicted: Codes, probabilities: Array) -> pd.DataFrame:
    """The mean `confidence` in the predicted label and the share `right`, in bins of equal size."""
    confidence = probabilities[np.arange(len(truth)), predicted]
    table = pd.DataFrame({"confidence": confidence, "right": predicted == truth})
    count = min(BINS, max(len(truth) // FEWEST, 2))
    # By the lowest rank, so that equal confidences share a bin.
    bins = table.groupby((table.confidence.rank(method="min") - 1) * count // len(truth))
    return bins.mean().assign(cases=bins.size())


def calibration_error(bins: pd.DataFrame) -> float:
    return float(np.average((bins.confidence - bins.right).abs(), weights=bins.cases))


def roc(positive: Mask, scores: Array) -> tuple[Array, Array]:
    """The false and the true positive rate at every threshold."""
    steps = np.unique(-scores)
    false, true = (
        np.append(0, np.searchsorted(np.sort(-scores[side]), steps, "right") / side.sum())
        for side in (~positive, positive)
    )
    return false, true
