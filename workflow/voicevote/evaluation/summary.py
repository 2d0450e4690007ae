"""Score every system on the pooled test predictions, and by fold, class, speaker and group."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from voicevote.evaluation import AUTO, BASELINE, SELECTED, intervals, metrics
from voicevote.evaluation.intervals import Difference, Estimate
from voicevote.evaluation.metrics import Metric
from voicevote.evaluation.trial import ABSENT, SYSTEM, Trial
from voicevote.evaluation.voting import POOLED

ESTIMATE = ["value", "ci_low", "ci_high"]
DIFFERENCE = ["delta", "delta_low", "delta_high"]


def overall(trial: Trial, wanted: Mapping[Any, Metric]) -> pd.DataFrame:
    """A row per system and metric, with its difference from the baseline."""
    scored = {system.claim: trial.estimates(system, wanted) for system in trial.distinct.systems}
    baseline = scored.get((BASELINE, ""))
    rows = []
    for system in trial.systems:
        for name, estimate in scored[system.claim].items():
            row = {**system.name, "metric": name, **_cells(ESTIMATE, estimate), **system.marks}
            row |= dict.fromkeys([*DIFFERENCE, "p_value"], np.nan)
            if baseline and system.converter != BASELINE:
                difference = Difference(estimate, baseline[name])
                row |= _cells(DIFFERENCE, difference)
                row["p_value"] = np.nan if system.marks["oracle"] else difference.p_value
            rows.append(row)
    return pd.DataFrame(rows)


def by_fold(trial: Trial, wanted: Mapping[str, Metric]) -> pd.DataFrame:
    """A row per system, metric and fold."""
    totals = {
        fold: {system.claim: part.counts(system).sum(axis=0) for system in part.systems}
        for fold, mask in trial.folds()
        for part in [trial.distinct.where(mask)]
    }
    return pd.DataFrame(
        {**s.name, "metric": name, "fold": fold, "value": metric.score(total[s.claim]).mean()}
        | dict(s.marks)
        for s in trial.systems
        for name, metric in wanted.items()
        for fold, total in totals.items()
    )


def summarise(trial: Trial, prefix: str = "") -> tuple[pd.DataFrame, pd.DataFrame]:
    """`overall` and `by_fold` for every metric that applies, with the prefix before its name."""
    wanted = {prefix + name: metric for name, metric in metrics.applicable(trial.labels).items()}
    summary, folds = overall(trial, wanted), by_fold(trial, wanted)
    means = folds.groupby([*SYSTEM, "metric"]).value.mean().rename("fold_mean")
    summary = summary.join(means, on=[*SYSTEM, "metric"])
    return summary.assign(p_holm=_adjusted(summary), speakers=len(trial.speakers[1])), folds


def by_class(trial: Trial, prefix: str) -> pd.DataFrame:
    """A row per system, label and metric: that label against the rest."""
    wanted = {
        (trial.labels.names[k], prefix + name): metric
        for k in trial.labels.shown
        for name, metric in metrics.of_class(trial.labels, k).items()
    }
    return pd.DataFrame(
        {**s.name, "label": label, "metric": name, **_cells(ESTIMATE, estimate), **s.marks}
        for s in trial.distinct.systems
        for (label, name), estimate in trial.estimates(s, wanted).items()
    )


def by_speaker(trial: Trial) -> pd.DataFrame:
    """A row per system and speaker: its accuracy, and its mean probability of the true label."""
    frames = []
    for system in trial.distinct.systems:
        present = system.predicted != ABSENT
        true = system.probabilities[:, np.arange(len(trial.truth)), trial.truth]
        cases = trial.cases.assign(
            accuracy=(system.predicted == trial.truth).mean(axis=0, where=present),
            probability=true.mean(axis=0, where=present),
        ).groupby(["speaker", "fold"])
        means = cases[["accuracy", "probability"]].mean().assign(recordings=cases.size())
        frames.append(means.reset_index().assign(**system.name, **system.marks))
    return pd.concat(frames)


def by_group(trials: Mapping[str, Trial], groups: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row per system and group. `groups` has categorical columns, with a row per recording.

    People are scored where they can be, which needs each to lie within one group. Where a group
    lacks a label, UAR stands in for macro F1 and precision, which would count that label as 0.
    """
    frames = []
    for column, values in groups.items():
        prefix, own = "", values.groupby(trials[""].cases.speaker.to_numpy())
        if metrics.PERSON in trials and own.nunique().max() == 1:
            prefix = metrics.PERSON
            values = own.first().loc[trials[prefix].cases.speaker]
        labels = pd.Series(trials[prefix].truth).groupby(values.to_numpy()).nunique()
        lacking = labels.min() < len(trials[prefix].labels.names)
        name = "uar" if lacking and metric.startswith("macro") else metric
        for group in values.cat.remove_unused_categories().cat.categories:
            part = trials[prefix].distinct.where((values == group).to_numpy())
            scores = overall(part, {prefix + name: Metric(metrics.BASIC[name])})
            sizes = {"speakers": len(part.speakers[1]), "cases": len(part.cases)}
            frames.append(
                scores.drop(columns="p_value").assign(column=column, group=group, **sizes)
            )
    first = ["column", "group", "speakers", "cases", *SYSTEM, "metric", *ESTIMATE, *DIFFERENCE]
    table = pd.concat(frames) if frames else pd.DataFrame(columns=first)
    return table[[*first, *table.columns.drop(first)]]


def distinct(rows: pd.DataFrame) -> pd.DataFrame:
    """A table's rows with each one-voice converter once."""
    return rows[(rows.voices > 1) | rows.method.isin([POOLED, SELECTED])]


def _cells(names: list[str], estimate: Estimate) -> dict[str, float]:
    return dict(zip(names, (estimate.value, *estimate.interval), strict=True))


def _adjusted(summary: pd.DataFrame) -> pd.Series:
    """Holm's adjustment within each metric. A one-voice converter's methods are one claim.

    `auto` against the baseline is the primary comparison, and stands outside the family.
    """
    claims = summary.assign(method=summary.method.where(summary.voices > 1, ""))
    claims = claims[claims.converter != AUTO].dropna(subset="p_value")
    keys = [*SYSTEM, "metric"]
    once = claims.drop_duplicates(keys)
    adjusted = once.groupby("metric").p_value.transform(lambda p: intervals.holm(p.to_numpy()))
    others = claims.assign(p=adjusted).groupby(keys).p.transform("first")
    return summary.p_value.where(summary.converter == AUTO, others)
