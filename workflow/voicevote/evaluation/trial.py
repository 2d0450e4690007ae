"""Every system's predictions for the same test cases, as arrays that are quick to score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote import splits
from voicevote.evaluation import intervals, metrics
from voicevote.evaluation.intervals import Estimate
from voicevote.evaluation.metrics import Array, Codes, Metric
from voicevote.labels import Labels

SYSTEM = ["converter", "method"]
MARKS = ["enrolled", "oracle", "synthetic"]
ABSENT = -1

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class System:
    """Only `single_mean` has several members. The nth is each fold's nth voice, if it has one."""

    converter: str
    method: str
    marks: Mapping[str, Any]  # MARKS, and `voices`: the most that the converter has in a fold
    predicted: Codes  # members x cases, or ABSENT
    probabilities: Array  # members x cases x classes, or NaN
    targets: Mapping[str, list[str]]  # each fold's members by name

    @property
    def name(self) -> dict[str, str]:
        return {"converter": self.converter, "method": self.method}

    @property
    def claim(self) -> tuple[str, str]:
        """The methods of a converter with one voice are all the same system."""
        return self.converter, self.method if self.marks["voices"] > 1 else ""


@dataclass(frozen=True, eq=False)
class Trial:
    """A case is a recording or, where the label is the speaker's own, a person."""

    cases: pd.DataFrame  # utterance, speaker, fold, truth
    labels: Labels
    systems: list[System]
    seed: int

    @classmethod
    def of(
        cls, predictions: pd.DataFrame, labels: Labels, seed: int, cases: pd.DataFrame | None = None
    ) -> Trial:
        """With another trial's `cases`, the systems can join that trial's."""
        names = pd.Index(labels.names)
        if cases is None:
            first = predictions.drop_duplicates("utterance").reset_index()
            cases = first[["utterance", "speaker", "fold"]].assign(
                truth=names.get_indexer(first.label)
            )
        places = pd.Index(cases.utterance)
        voices = (
            predictions.groupby(["converter", "fold"]).target.nunique().groupby("converter").max()
        )
        systems = []
        for (converter, method), rows in predictions.groupby(SYSTEM, sort=False):
            case = places.get_indexer(rows.utterance)
            member = pd.Series(case).groupby(case).cumcount().to_numpy()
            predicted = np.full((member.max() + 1, len(cases)), ABSENT)
            predicted[member, case] = names.get_indexer(rows.predicted)
            probabilities = np.full((*predicted.shape, len(names)), np.nan)
            probabilities[member, case] = rows["p_" + names].to_numpy()
            marks = {mark: bool(rows[mark].iloc[0]) for mark in MARKS}
            targets: dict[str, list[str]] = {}
            for fold, target in rows[["fold", "target"]].drop_duplicates().to_numpy():
                targets.setdefault(fold, []).append(target)
            marks |= {"voices": voices[converter]}
            systems.append(System(converter, method, marks, predicted, probabilities, targets))
        return cls(cases, labels, systems, seed)

    @cached_property
    def truth(self) -> Codes:
        return np.asarray(self.cases.truth)

    @cached_property
    def speakers(self) -> tuple[Codes, pd.Index]:
        """Each case's speaker as a number, and the numbers' ids."""
        codes, ids = pd.factorize(self.cases.speaker, sort=True)
        return codes, ids

    @property
    def distinct(self) -> Trial:
        """With each one-voice converter once."""
        return replace(self, systems=list({s.claim: s for s in self.systems}.values()))

    def find(self, converter: str, method: str) -> System:
        return next(s for s in self.systems if (s.converter, s.method) == (converter, method))

    def folds(self) -> Iterator[tuple[str, Mask]]:
        for fold in splits.tested(self.cases.fold.unique()):
            yield fold, (self.cases.fold == fold).to_numpy()

    def where(self, mask: Mask) -> Trial:
        """These cases alone, less the members that have none of them."""
        systems = []
        for system in self.systems:
            members = (system.predicted[:, mask] != ABSENT).any(axis=1)
            kept = np.ix_(members, mask)
            systems.append(
                replace(
                    system,
                    predicted=system.predicted[kept],
                    probabilities=system.probabilities[kept],
                )
            )
        return replace(self, cases=self.cases[mask], systems=systems)

    def counts(self, system: System) -> Array:
        """Speakers x members x kinds x classes.

        A fold with fewer voices than the others fills its places with the mean of those it has.
        """
        codes, ids = self.speakers
        members = [
            metrics.tally_all(
                self.truth[has],
                predicted[has],
                probabilities[has],
                codes[has],
                len(ids),
                self.labels,
            )
            for predicted, probabilities in zip(system.predicted, system.probabilities, strict=True)
            for has in [predicted != ABSENT]
        ]
        counts = np.stack(members, axis=1)
        present = counts.any(axis=(2, 3), keepdims=True)
        return np.where(present, counts, counts.mean(axis=1, keepdims=True, where=present))

    def estimates(self, system: System, wanted: Mapping[Any, Metric]) -> dict[Any, Estimate]:
        """All systems share the bootstrap's draws, which pairs them."""
        counts = self.counts(system)
        resampled = np.tensordot(intervals.resamples(len(counts), self.seed), counts, (1, 0))
        found = {}
        for name, metric in wanted.items():
            scores = metric.score(resampled).mean(axis=1)
            scores = scores[0] + metric.gain * (scores - scores[0])
            speakers = int(counts[:, 0, metrics.TRUE][:, metric.classes].any(axis=1).sum())
            found[name] = Estimate(scores, speakers, metric.lowest, metric.highest)
        return found
