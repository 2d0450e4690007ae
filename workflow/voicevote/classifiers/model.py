"""Any classifier made into a calibrated model, from training speakers alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicevote import splits
from voicevote.classifiers import CLASSIFIERS
from voicevote.classifiers.base import Array, Classifier, Labels, Mask, Scorer
from voicevote.classifiers.calibration import Calibration, calibrate

INNER_FOLDS = 4


@dataclass(frozen=True)
class Speech:
    """Labelled recordings in one or more voices."""

    features: Array  # voices x recordings x dimensions; NaN where a voice leaves out its own
    labels: Labels
    speakers: NDArray[np.str_]
    targets: NDArray[np.str_]  # each voice's speaker, or "" if it has none

    @property
    def foreign(self) -> Mask:
        """Voices x recordings: whether the voice is someone else's."""
        return np.asarray(self.targets[:, None] != self.speakers)


@dataclass(frozen=True)
class Model:
    classes: Labels  # those that it was trained on
    centre: Array
    scale: Array
    scorer: Scorer
    calibration: Calibration

    def predict(self, features: Array, classes: int) -> Array:
        """Probabilities from the mean over voices. A class that it never saw has probability 0."""
        probabilities = np.zeros((features.shape[1], classes))
        scores = self.scorer((features.mean(axis=0) - self.centre) / self.scale)
        probabilities[:, self.classes] = self.calibration(scores)
        return probabilities


def fit(
    training: Speech, validation: Speech | None, settings: Mapping[str, Any], seed: int
) -> Model:
    """Fit on all voices at once, and calibrate on speakers that a scorer did not see.

    Those are the validation speakers if they have every class, and else inner folds.
    """
    present = ~np.isnan(training.features[..., 0])
    recordings = present.nonzero()[1]  # that each row comes from
    classes, labels = np.unique(training.labels, return_inverse=True)
    rows = training.features[present]
    centre = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
    rows -= centre
    scale = np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows))
    scale[scale <= 1e-6 * np.abs(centre)] = np.inf  # a constant dimension is left out
    rows /= scale

    if validation and not np.isin(classes, validation.labels).all():
        validation = None
    held_out = [] if validation else _inner_folds(training, seed)
    subsets = [np.ones(len(labels), bool), *(~mask for mask in held_out)]
    # A recording weighs the same however many voices it comes in.
    weights = np.array([_balanced(labels, subset) for subset in subsets]) / present.sum(axis=0)
    module, attribute = CLASSIFIERS[settings["kind"]]
    classifier: Classifier = getattr(import_module(module), attribute)
    scorers = classifier(rows, labels[recordings], weights[:, recordings], settings, seed)

    speech = validation or training
    trials = (
        [(scorers[0], subsets[0], np.isin(speech.labels, classes))]
        if validation
        else zip(scorers[1:], subsets[1:], held_out, strict=True)
    )
    scores = np.zeros((len(speech.labels), len(classes)))
    known = np.zeros(scores.shape, bool)
    for scorer, subset, mask in trials:
        # A voice is never validated on its own speaker, whose speech it barely changes.
        mask = mask & speech.foreign.any(axis=0)
        if mask.any():
            means = speech.features[:, mask].mean(axis=0, where=speech.foreign[:, mask, None])
            scores[mask] = scorer((means - centre) / scale)
            known[np.ix_(mask, np.unique(labels[subset]))] = True
    tried = known.any(axis=1)
    calibration = calibrate(
        scores[tried], np.searchsorted(classes, speech.labels[tried]), known[tried]
    )
    return Model(classes, centre, scale, scorers[0], calibration)


def _inner_folds(training: Speech, seed: int) -> list[Mask]:
    """The recordings that each speaker-disjoint inner fold holds out."""
    speakers = training.speakers.tolist()
    count = min(INNER_FOLDS, len(set(speakers)))
    homes = splits.stratify(speakers, training.labels.tolist(), count, seed)
    folds = np.array([homes[speaker] for speaker in speakers])
    return [folds == fold for fold in range(count)] if count > 1 else []


def _balanced(labels: Labels, subset: Mask) -> Array:
    """Weights that give each class in the subset the same total, and average 1 over it."""
    counts = np.bincount(labels[subset], minlength=labels.max() + 1)
    weights: Array = (
        subset * subset.sum() / np.count_nonzero(counts) / np.maximum(counts, 1)[labels]
    )
    return weights
