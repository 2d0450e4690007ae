"""Any classifier made into a calibrated model, from training speakers alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from voicevote import splits
from voicevote.classifiers import CLASSIFIERS, PENALISED
from voicevote.classifiers.base import Array, Classifier, Labels, Mask, Parameters
from voicevote.classifiers.calibration import Calibration, calibrate, log_loss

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


class Model(NamedTuple):
    kind: str
    classes: Labels  # those that it was trained on
    centre: Array
    scale: Array
    parameters: Parameters
    calibration: Calibration

    def predict(self, features: Array, classes: int) -> Array:
        """Probabilities from the mean over voices. A class that it never saw has probability 0."""
        probabilities = np.zeros((features.shape[1], classes))
        scores = _score(self.kind, self.parameters, (features.mean(0) - self.centre) / self.scale)
        probabilities[:, self.classes] = self.calibration(scores)
        return probabilities

    def arrays(self) -> Parameters:
        shared = {"classes": self.classes, "centre": self.centre, "scale": self.scale}
        return {**shared, **self.calibration._asdict(), **self.parameters}

    @classmethod
    def of(cls, kind: str, arrays: Parameters) -> Model:
        calibration = Calibration(arrays["matrix"], arrays["offsets"])
        return cls(kind, arrays["classes"], arrays["centre"], arrays["scale"], arrays, calibration)


class Fitted(NamedTuple):
    model: Model
    c: float  # NaN for a classifier that has none
    validated: Speech  # the training speech or the validation speech
    probabilities: Array  # of `model.classes`, while each was held out; NaN if one never was


def fit(
    training: Speech, validation: Speech | None, settings: Mapping[str, Any], seed: int
) -> Fitted:
    """Fit on all voices at once. Choose `c` and calibrate on speakers that a scorer did not see.

    Those are the validation speakers if they have every class, and else inner folds. The features
    of both are standardised in place, for they can be most of a job's memory.
    """
    present = ~np.isnan(training.features[..., 0])
    classes, labels = np.unique(training.labels, return_inverse=True)
    centre, scale = _standardise(training.features, present)
    if validation and not np.isin(classes, validation.labels).all():
        validation = None
    if validation:
        validation.features[:] = (validation.features - centre) / scale
    held_out = [] if validation else _inner_folds(training, seed)
    subsets = [np.ones(len(labels), bool), *(~mask for mask in held_out)]
    # A recording weighs the same however many voices it comes in.
    weights = np.array([_balanced(labels, subset) for subset in subsets]) / present.sum(axis=0)
    kind = settings["kind"]
    grid = np.unique(settings["c"]) if kind in PENALISED else np.array([np.nan])
    module, attribute = CLASSIFIERS[kind]
    classifier: Classifier = getattr(import_module(module), attribute)
    # Indexed by subset, then by c.
    scorers = classifier(
        training.features.reshape(present.size, -1),
        np.tile(labels, len(present)),
        (np.tile(weights, len(present)) * present.ravel()).repeat(len(grid), axis=0),
        {**settings, "c": np.tile(grid, len(subsets))},
        seed,
    )

    speech = validation or training
    trials = [(0, np.isin(speech.labels, classes))] if validation else enumerate(held_out, 1)
    scores = np.zeros((len(grid), len(speech.labels), len(classes)))
    known = np.zeros(scores.shape[1:], bool)
    for subset, mask in trials:
        # A voice is never validated on its own speaker, whose speech it barely changes.
        mask = mask & speech.foreign.any(axis=0)
        if mask.any():
            means = speech.features[:, mask].mean(axis=0, where=speech.foreign[:, mask, None])
            own = scorers[subset * len(grid) :][: len(grid)]
            scores[:, mask] = [_score(kind, scorer, means) for scorer in own]
            known[np.ix_(mask, np.unique(labels[subsets[subset]]))] = True

    places = (speech.labels[:, None] == classes).argmax(axis=1)  # another label was never tried
    best, calibration, probabilities = _choose(scores, places, known)
    model = Model(kind, classes, centre, scale, scorers[best], calibration)
    return Fitted(model, float(grid[best]), speech, probabilities)


def _standardise(features: Array, present: Mask) -> tuple[Array, Array]:
    """In place, and with zeros for the rows that are absent. Returns the centre and the scale."""
    features[~present] = 0
    centre = (features.sum(axis=(0, 1), dtype=np.float64) / present.sum()).astype(np.float32)
    features -= centre
    features[~present] = 0
    scale = np.sqrt(np.einsum("vij,vij->j", features, features) / int(present.sum()))
    scale[scale <= 1e-6 * np.abs(centre)] = np.inf  # a constant dimension is left out
    features /= scale
    return centre, scale


def _choose(scores: Array, labels: Labels, known: Mask) -> tuple[int, Calibration, Array]:
    """Of several scorers' held-out scores, those that have the least loss once calibrated."""
    tried = known[np.arange(len(labels)), labels]  # by a scorer that knew the recording's class
    calibrations = [calibrate(own, labels, known) for own in scores]
    found = [calibration(own) for calibration, own in zip(calibrations, scores, strict=True)]
    best = int(np.argmin([log_loss(p[tried], labels[tried]) for p in found]))
    return best, calibrations[best], np.where(tried[:, None], found[best], np.nan)


def _score(kind: str, parameters: Parameters, features: Array) -> Array:
    scores: Array = import_module(CLASSIFIERS[kind][0]).score(parameters, features)
    return scores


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
