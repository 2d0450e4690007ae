"""The report's tables, as cells of text."""

from collections.abc import Mapping

import pandas as pd

from voicevote import splits
from voicevote.evaluation import BASELINE, SELECTORS, display, words
from voicevote.evaluation.summary import DIFFERENCE, ESTIMATE
from voicevote.labels import Labels
from voicevote.publication.layouts import Printed
from voicevote.report import answer

AGAINST = f"Against {BASELINE}"


def headline(summary: pd.DataFrame, choices: pd.DataFrame) -> Printed:
    rows = answer.headline(summary)
    cells = {
        "System": rows["name"],
        f"{words.metric(rows.metric.iloc[0])} %": words.estimates(rows[ESTIMATE]),
        AGAINST: words.estimates(rows[DIFFERENCE], sign="+"),
        "p (Holm)": rows.p_holm.map(words.p_value),
        "Voices": words.voices(rows),
    }
    notes = [words.INTERVALS, *words.meanings(rows), *words.choices(choices)]
    return _printed("All systems", cells, notes=notes)


def selection(rows: pd.DataFrame) -> Printed:
    rows = rows.set_index("fold").loc[splits.tested(rows.fold)].reset_index()
    methods = rows.groupby("converter").method.transform("nunique")
    cells = {
        "Fold": rows.fold,
        "System": words.systems(rows.assign(voices=methods, oracle=False)),
        "Log loss": rows.loss.map(lambda loss: "" if pd.isna(loss) else f"{loss:.3f}"),
        "UAR %": rows.uar.map(words.number),
        "c": rows.c.map(lambda c: "" if pd.isna(c) else f"{c:g}"),
        "Chosen by": [", ".join(s for s in SELECTORS if row[s]) for row in rows.to_dict("records")],
    }
    note = "These are scores on held-out training speakers. The least log loss is chosen."
    return _printed("How each fold chose", cells, keys=2, notes=[note])


def classes(rows: pd.DataFrame) -> Printed:
    first, second = (own for _, own in rows.groupby("metric"))
    cells = {
        "System": words.systems(first),
        "Label": list(first.label),
        **{
            f"{words.metric(own.metric.iloc[0])} %": words.estimates(own[ESTIMATE])
            for own in (first, second)
        },
    }
    return _printed("Each label against the rest", cells, keys=2)


def speakers(rows: pd.DataFrame) -> Printed:
    rows = rows.assign(name=words.systems(rows))
    wide = rows.pivot(index=["speaker", "fold", "recordings"], columns="name", values="accuracy")
    cells = wide[rows["name"].unique()].map(words.number).reset_index()
    return Printed("Accuracy in % by speaker", cells.rename(columns=_KEYS), 2, [])


def groups(rows: pd.DataFrame) -> Printed:
    cells = {
        "Group": rows.column + ": " + rows.group,
        "System": words.systems(rows) if len(rows) else [],
        "Speakers": rows.speakers,
        "Metric": rows.metric.map(words.metric),
        "Score %": words.estimates(rows[ESTIMATE]),
        AGAINST: words.estimates(rows[DIFFERENCE], sign="+"),
    }
    return _printed("Scores by group", cells, keys=2)


def confounds(rows: pd.DataFrame, metric: str) -> Printed:
    own = rows[rows.metric == metric]
    auc = rows[rows.metric.str.endswith("auc")]
    cells = {
        "Predicted from": list(own.baseline),
        f"{words.metric(metric)} %": words.estimates(own[ESTIMATE]),
        f"Against {BASELINE}, which hears the speech": words.estimates(own[DIFFERENCE], sign="+"),
        words.metric("auc"): words.estimates(auc[ESTIMATE], "auc"),
    }
    return _printed("Baselines that do not hear the speech", cells)


def ensemble(rows: pd.DataFrame) -> Printed:
    shares = {
        "Single error %": rows.single_error,
        "Vote's error %": rows.vote_error,
        "EIR %": rows.eir,
        "Wrong share %": rows.wrong_share,
        "Disagreement %": rows.disagreement,
        "Bound %": rows.bound,
    }
    cells = {
        "Vote": words.systems(rows.assign(oracle=False)),
        **{name: column.map(words.number) for name, column in shares.items()},
        "Competent": [f"no, by {100 * gap:.2g}%" if gap else "yes" for gap in rows.shortfall],
    }
    note = (
        "EIR is the share of the single voices' mean error that voting removes. The bound is "
        "4(K \N{MINUS SIGN} 1)/K · (L \N{MINUS SIGN} D/2) for K labels. L is the share of votes on "
        "wrong labels, and D the chance that two votes, drawn independently, disagree; in a soft "
        "vote, each voice's vote is drawn from its probabilities. An ensemble is "
        "competent if it wins by any margin at least as often as it loses by it, and only then is "
        "the bound promised. Ties count against it, and an even number of hard votes has many."
    )
    return _printed("Ensemble diagnostics", cells, notes=[note])


def check(rows: pd.DataFrame, notes: list[str]) -> list[Printed]:
    """By converter, and by voice."""
    each = rows.assign(converter=rows.converter + " " + rows.voice)
    return [
        _printed(caption, {name.capitalize(): cells for name, cells in columns.items()}, 1, told)
        for caption, table, told in (
            ("Each converter, over its voices", rows, [display.HEARD_AS, *notes]),
            ("Each voice", each, []),
        )
        for columns in [display.check_columns(table)]
    ]


def corpus(manifest: pd.DataFrame, labels: Labels) -> list[Printed]:
    """By label, and by fold."""
    folds = [*splits.untrained(splits.TEST), splits.TRAIN][::-1] + splits.tested(manifest.fold)
    orders = {"label": [labels.names[k] for k in labels.shown], "fold": dict.fromkeys(folds)}
    printed = []
    for column, order in orders.items():
        parts = manifest.groupby(column)
        cells = pd.DataFrame(
            {
                "Recordings": parts.size().map("{:,}".format),
                "Speakers": parts.speaker.nunique(),
                "Minutes": (parts.seconds.sum() / 60).map("{:,.1f}".format),
                "Median seconds": parts.seconds.median().map("{:.1f}".format),
            }
        ).loc[[name for name in order if name in parts.groups]]
        printed.append(Printed(f"By {column}", cells.reset_index(names=column.title()), 1, []))
    return printed


_KEYS = {name: name.title() for name in ("speaker", "fold", "recordings")}


def _printed(
    caption: str, cells: Mapping[str, object], keys: int = 1, notes: list[str] | None = None
) -> Printed:
    """Less the columns that are empty."""
    table = pd.DataFrame(cells)
    return Printed(caption, table.loc[:, (table != "").any()], keys, notes or [])
