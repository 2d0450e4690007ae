"""Which figures a report has, and their captions."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from voicevote.evaluation import BASELINE, SELECTORS, words
from voicevote.evaluation.trial import SYSTEM, System, Trial
from voicevote.report import answer, case_plots, score_plots, vote_plots
from voicevote.report.canvas import Gallery, Picture

FEWEST_FOR_ACCURACY = 5  # recordings of a speaker

Tables = Mapping[str, pd.DataFrame]


def draw(tables: Tables, trial: Trial, unit: str, save: Gallery) -> dict[str, list[Picture]]:
    """By section. `unit` is what the trial's cases are, in the plural."""
    summary = tables["summary"]
    best = answer.ranked(summary).drop_duplicates("converter").sort_index()
    few = pd.concat(best[best.converter == name] for name in (BASELINE, *SELECTORS))

    def systems(rows: pd.DataFrame) -> dict[str, System]:
        return {row.name: trial.find(row.converter, row.method) for row in rows.itertuples()}

    return {
        "answer": list(_overall(answer.headline(summary), save)),
        "confusions": [
            save(
                f"confusion-{system.converter}",
                case_plots.confusion(trial, system, name),
                f"Test {unit} under {name}.",
            )
            for name, system in systems(best).items()
        ],
        "speakers": list(_speakers(tables, few[[*SYSTEM, "name"]], save)),
        "calibration": list(_confidence(trial, systems(few), unit, save)),
        "votes": list(_votes(tables, few.value[few.converter == BASELINE], save)),
        "distortion": [
            save(
                f"distortion-{converter}",
                vote_plots.distortion(rows),
                f"Speaker distortion under {converter}.",
            )
            for converter, rows in tables["distortion"]
            .query("distance > 0 and kl > 0")
            .groupby("converter", sort=False)
        ],
    }


def _overall(rows: pd.DataFrame, save: Gallery) -> Iterator[Picture]:
    if rows.delta.count():
        yield save(
            "differences",
            score_plots.differences(rows),
            f"Each system's paired difference from {BASELINE}, with its 95% interval over "
            "speakers. The intervals are not adjusted for the number of systems.",
        )
    yield save(
        "scores",
        score_plots.scores(rows),
        "Each system's score, with its 95% interval over speakers. Speakers differ more than "
        "systems do, so these can overlap where the paired difference is clear.",
    )


def _speakers(tables: Tables, systems: pd.DataFrame, save: Gallery) -> Iterator[Picture]:
    rows = systems.merge(tables["speakers"])
    if rows.recordings.median() >= FEWEST_FOR_ACCURACY:
        plot = score_plots.speakers(rows, "accuracy", "Accuracy (%)")
        caption = "The share of each test speaker's recordings that is classified rightly."
    else:
        plot = score_plots.speakers(rows, "probability", "Probability of the true label (%)")
        caption = "The mean probability that each test speaker's recordings give their true label."
    yield save("speakers", plot, caption)
    columns = tables["groups"].merge(systems).groupby("column", sort=False)
    for number, (column, rows) in enumerate(columns, 1):
        plain = re.sub(r"\W+", "-", column, flags=re.ASCII).strip("-")[:40]
        yield save(
            f"groups-{number}-{plain}".rstrip("-"),
            score_plots.groups(rows, column),
            f"{words.metric(rows.metric.iloc[0])} by {column}, with 95% intervals over each "
            "group's speakers. A group is scored on the labels that it has.",
        )


def _confidence(
    trial: Trial, systems: Mapping[str, System], unit: str, save: Gallery
) -> Iterator[Picture]:
    yield save(
        "calibration",
        case_plots.calibration(trial, systems),
        f"Test {unit} in bins of equal size. Below the diagonal, a system is too sure. ECE is the "
        "mean gap in points. A hard vote's confidence is its share of the votes.",
    )
    positive = trial.labels.positive
    if positive is not None and 0 < (trial.truth == positive).mean() < 1:
        caption = f"ROC curves over the test {unit} of all folds."
        yield save("roc", case_plots.roc(trial, systems, positive), caption)


def _votes(tables: Tables, baseline: pd.Series, save: Gallery) -> Iterator[Picture]:
    if len(tables["ensemble"]):
        yield save(
            "targets",
            vote_plots.targets(tables["targets"], baseline),
            "Hard and soft votes against the number of voices. Lines are the means of four random "
            "subsets of each fold's voices, and bands their range.",
        )
        yield save(
            "bounds",
            vote_plots.bounds(tables["ensemble"]),
            "Each vote's error on the test recordings (bars), beside the mean error of its voices "
            "and the bound that holds for a competent ensemble.",
        )
