"""The paper's tables for one experiment or several: as numbers, and as cells to print."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from voicevote import splits
from voicevote.evaluation import SELECTED, words
from voicevote.evaluation.metrics import PERSON
from voicevote.evaluation.summary import distinct
from voicevote.evaluation.voting import METHODS, ORACLE
from voicevote.labels import Labels
from voicevote.publication import quoted

COLUMNS = [*METHODS, SELECTED]
ROW = ["converter", "method", "voices", "enrolled", "oracle"]
FIRST = ["macro_precision", "uar", "macro_f1", "accuracy"]
ENDS = {"value": "", "ci_low": "_low", "ci_high": "_high"}
MOST_FOLDS = 10  # side by side
MEASURED, QUOTED = "measured", "quoted"


class Experiment(NamedTuple):
    name: str
    summary: pd.DataFrame
    folds: pd.DataFrame
    headline: str
    quotes: str  # the corpus whose published figures are to stand beside it, if any
    labels: Labels
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, summary: pd.DataFrame, folds: pd.DataFrame, about: Mapping[str, Any]) -> Experiment:
        """`about` is the tables' metadata."""
        texts = {key: about[key] for key in ("name", "headline", "quotes", "warnings", "notes")}
        return cls(summary=summary, folds=folds, labels=Labels(**about["labels"]), **texts)

    @property
    def synthetic(self) -> bool:
        return bool(self.summary.synthetic.any())

    @property
    def title(self) -> str:
        return self.name + " (synthetic speech)" * self.synthetic


class Printed(NamedTuple):
    caption: str
    cells: pd.DataFrame  # text; the first `keys` columns name the row
    keys: int
    notes: list[str]

    def rows(self) -> Iterator[tuple[bool, list[str]]]:
        """Each with whether it is a heading, which has only its first cell."""
        for row in self.cells.astype(str).to_numpy().tolist():
            yield len(row) > 1 and not any(row[1:]), row


class Table(NamedTuple):
    numbers: pd.DataFrame
    printed: list[Printed]


def tables(experiments: Sequence[Experiment], notes: Sequence[str] = ()) -> dict[str, Table]:
    folds, scores = ([layout(e) for e in experiments] for layout in (_per_fold, _scores))
    return {
        "overview": _overview(experiments, notes),
        "per_fold": _joined(folds),
        "scores": _joined(scores),
    }


def _joined(parts: Sequence[Table]) -> Table:
    numbers = pd.concat([part.numbers for part in parts], ignore_index=True)
    return Table(numbers, [printed for part in parts for printed in part.printed])


def _overview(experiments: Sequence[Experiment], notes: Sequence[str]) -> Table:
    """The paper's Table 2: the headline metric for each converter and method."""
    parts = [_beside_the_paper(experiment) for experiment in experiments]
    numbers = pd.concat(parts, ignore_index=True)
    cells = pd.concat(map(_block, experiments, parts, strict=True), ignore_index=True)
    is_quoted = numbers.source == QUOTED
    doubted = is_quoted & numbers.converter.eq("diffvc") & numbers.metric.eq("accuracy")
    footnotes = [
        words.INTERVALS,
        "A converter with one voice has the same score under every method.",
        *words.meanings(numbers.assign(oracle=True)),
        *[quoted.NOTE] * int(is_quoted.any()),
        *[quoted.DOUBT] * int(doubted.any()),
        *(
            f"{e.name} does not have the paper's split or labels, so the figures do not compare."
            for e in experiments
            if quoted.differs(e.quotes, set(e.folds.fold), len(e.labels.names))
        ),
        *(f"{e.name}: {warning}" for e in experiments for warning in e.warnings),
        *notes,
    ]
    return Table(numbers, [Printed("Scores in % on unheard speakers", cells, 1, footnotes)])


def _block(experiment: Experiment, rows: pd.DataFrame) -> pd.DataFrame:
    """An experiment's part of the overview, under a row that names it."""

    def name(row: Any) -> str:
        if row.source == MEASURED:
            return words.system(row.converter, "", 1, row.enrolled)
        same = row.metric == experiment.headline.removeprefix(PERSON)
        return f"{row.converter} ({QUOTED if same else f'{QUOTED} {words.metric(row.metric)}'})"

    heading = f"{experiment.title}: {words.metric(experiment.headline)}"
    scores = {
        words.method(m).capitalize() + " (oracle)" * (m == ORACLE): ["", *_cells(rows, m)]
        for m in COLUMNS
    }
    return pd.DataFrame({"Converter": [heading, *map(name, rows.itertuples())], **scores})


def _beside_the_paper(experiment: Experiment) -> pd.DataFrame:
    rows = experiment.summary[experiment.summary.headline]
    ours = _wide(rows, ["converter", "metric", "enrolled"], "method", COLUMNS).assign(
        source=MEASURED
    )
    theirs = quoted.figures(experiment.quotes).reset_index().assign(source=QUOTED, enrolled=False)
    order = {converter: place for place, converter in enumerate(ours.converter)}
    both = pd.concat([ours, theirs[theirs.converter.isin(order)]])
    both = both.sort_values("converter", key=lambda names: names.map(order), kind="stable")
    return _labelled(experiment, both[["source", *both.columns.drop("source")]])


def _per_fold(experiment: Experiment) -> Table:
    """The paper's Table 4: the headline metric in each fold."""
    summary = distinct(experiment.summary[experiment.summary.headline])
    rows = experiment.folds[experiment.folds.metric == experiment.headline]
    folds = splits.tested(rows.fold)
    wide = rows.pivot(index=ROW, columns="fold", values="value")[folds].add_prefix("fold_")
    numbers = summary[[*ROW, "metric", "fold_mean"]].assign(all_folds=summary.value)
    numbers = numbers.rename(columns={"fold_mean": "mean_of_folds"}).join(wide, on=ROW)
    headers = {f"fold_{fold}": f"Fold {fold}" if fold[0].isdigit() else fold for fold in folds}
    caption = f"{experiment.title}: {words.metric(experiment.headline)} in % by fold"
    printed = []
    for start in range(0, len(folds), MOST_FOLDS):
        shown = dict(list(headers.items())[start : start + MOST_FOLDS])
        shown |= {"mean_of_folds": "Mean", "all_folds": "All folds"}
        cells = numbers[list(shown)].map(words.number).rename(columns=shown)
        cells.insert(0, "System", words.systems(numbers), allow_duplicates=True)
        notes = [
            "All folds: the score of their predictions taken together.",
            *words.meanings(numbers),
        ]
        title = caption + ", continued" * (start > 0)
        printed.append(Printed(title, cells, 1, notes))
    return Table(_labelled(experiment, numbers), printed)


def _scores(experiment: Experiment) -> Table:
    """The paper's Tables 5 and 6: precision, recall, F1 and accuracy, and the clinical metrics."""
    summary = distinct(experiment.summary)
    summary = summary.assign(
        unit=summary.metric.str.startswith(PERSON).map({True: "person", False: "recording"}),
        metric=summary.metric.str.removeprefix(PERSON),
    ).sort_values("unit", kind="stable")
    others = [name for name in summary.metric.unique() if name not in FIRST]
    numbers = _wide(summary, ["unit", *ROW], "metric", [*FIRST, *others])
    return Table(_labelled(experiment, numbers), list(_print_scores(experiment, numbers, others)))


def _print_scores(
    experiment: Experiment, numbers: pd.DataFrame, others: list[str]
) -> Iterator[Printed]:
    for unit, rows in numbers.groupby("unit"):
        for subject, shown in (
            ("Precision, recall, F1 and accuracy", FIRST),
            ("Further scores", others),
        ):
            cells = {_header(name): _cells(rows, name, name) for name in shown}
            caption = f"{experiment.title}: {subject} per {unit}"
            notes = [words.INTERVALS, *words.meanings(rows)]
            yield Printed(caption, pd.DataFrame({"System": words.systems(rows), **cells}), 1, notes)


def _header(metric: str) -> str:
    name = "Recall (UAR)" if metric == "uar" else words.metric(metric)
    return name + " %" * (metric not in words.NOT_SHARES)


def _wide(rows: pd.DataFrame, keys: list[str], across: str, order: Sequence[str]) -> pd.DataFrame:
    """A column for each value of `across`, and two for its interval."""
    wide = rows.pivot(index=keys, columns=across, values=list(ENDS))
    columns = {name + suffix: wide[end, name] for name in order for end, suffix in ENDS.items()}
    return rows[keys].drop_duplicates().join(pd.DataFrame(columns), on=keys)


def _cells(numbers: pd.DataFrame, name: str, metric: str = "") -> list[str]:
    return words.estimates(numbers[[name + suffix for suffix in ENDS.values()]], metric)


def _labelled(experiment: Experiment, numbers: pd.DataFrame) -> pd.DataFrame:
    labelled = numbers.assign(experiment=experiment.name, synthetic=experiment.synthetic)
    return labelled[["experiment", "synthetic", *numbers]]
