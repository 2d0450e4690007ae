"""Score every system on the pooled test predictions, and fold by fold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from voicevote import splits
from voicevote.evaluation import intervals, metrics
from voicevote.evaluation.metrics import METRICS, Array

BASELINE = "none"
SYSTEM = ["converter", "method"]
MARKS = ["enrolled", "oracle", "synthetic"]
DIFFERENCES = ["delta", "delta_low", "delta_high", "p_value"]


def summarise(
    predictions: pd.DataFrame, labels: Sequence[str], seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per system and metric, and a row per system, metric and fold."""
    home = predictions.groupby("speaker").fold.first()
    speakers = len(home)
    # The first row is the corpus as it is. All systems share the draws, which pairs them.
    weights = np.vstack([np.ones(speakers), intervals.resamples(speakers, seed)])
    voices = predictions.groupby(["converter", "fold"]).target.nunique().groupby("converter").max()

    overall, by_fold, draws = [], [], {}
    for _, rows in predictions.groupby(SYSTEM, sort=False):
        system = rows.iloc[0][SYSTEM].to_dict()
        marks = {**rows.iloc[0][MARKS].to_dict(), "voices": voices[system["converter"]]}
        counts = _counts(rows, home.index, labels)
        resampled = np.tensordot(weights, counts, (1, 0))
        members = rows.groupby("fold").target.nunique().clip(lower=1)
        totals = {
            fold: counts[(home == fold).to_numpy(), : members[fold]].sum(axis=0)
            for fold in splits.tested(home)
        }
        for metric in METRICS:
            row = {**system, "metric": metric}
            folds = {fold: metrics.score(metric, total).mean() for fold, total in totals.items()}
            by_fold += [
                {**row, "fold": fold, "value": value, **marks} for fold, value in folds.items()
            ]
            scores = draws[*row.values()] = metrics.score(metric, resampled).mean(axis=1)
            low, high = intervals.interval(scores, speakers)
            mean = np.mean(list(folds.values()))
            overall.append(
                {
                    **row,
                    "value": scores[0],
                    "ci_low": low,
                    "ci_high": high,
                    **marks,
                    "fold_mean": mean,
                }
            )

    summary = pd.DataFrame(overall)
    summary[DIFFERENCES] = [
        _difference(
            scores,
            None if converter == BASELINE else draws.get((BASELINE, method, metric)),
            speakers,
        )
        for (converter, method, metric), scores in draws.items()
    ]
    summary.loc[summary.oracle, "p_value"] = np.nan
    summary["p_holm"] = _adjusted(summary)
    return summary, pd.DataFrame(by_fold)


def _counts(rows: pd.DataFrame, speakers: pd.Index, labels: Sequence[str]) -> Array:
    """Counts as speakers x members x 3 x classes. The nth member is each fold's nth voice.

    Only `single_mean` has several members. A fold with fewer voices than the others fills its
    places with the mean of those it has.
    """
    member = rows.groupby("utterance").cumcount().to_numpy()
    members = member.max() + 1
    truth, predicted = (
        pd.Index(labels).get_indexer(pd.Index(rows[name])) for name in ("label", "predicted")
    )
    groups = speakers.get_indexer(pd.Index(rows.speaker)) * members + member
    counts = metrics.tally(truth, predicted, groups, (len(speakers) * members, len(labels)))
    counts = counts.reshape(len(speakers), members, 3, len(labels))
    present = counts.any(axis=(2, 3), keepdims=True)
    return np.where(present, counts, counts.mean(axis=1, keepdims=True, where=present))


def _difference(scores: Array, baseline: Array | None, speakers: int) -> tuple[float, ...]:
    if baseline is None:
        return (np.nan,) * len(DIFFERENCES)
    delta = scores - baseline
    return (
        delta[0],
        *intervals.interval(delta, speakers, lowest=-1),
        intervals.p_value(delta, speakers),
    )


def _adjusted(summary: pd.DataFrame) -> pd.Series:
    """Holm's adjustment within each metric. A one-voice converter's methods are one claim."""
    claims = summary.assign(method=summary.method.where(summary.voices > 1, ""))
    claims = claims.dropna(subset="p_value")
    keys = [*SYSTEM, "metric"]
    distinct = claims.drop_duplicates(keys)
    adjusted = distinct.groupby("metric").p_value.transform(lambda p: intervals.holm(p.to_numpy()))
    return claims.assign(p=adjusted).groupby(keys).p.transform("first")
