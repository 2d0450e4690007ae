"""What metrics, systems and marks are called, and how their numbers are written."""

import pandas as pd

from voicevote.evaluation import SELECTORS
from voicevote.evaluation.intervals import LEVEL
from voicevote.evaluation.metrics import PERSON

METRICS = {
    "uar": "UAR",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "macro_precision": "Macro precision",
    "auc": "ROC AUC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "mae": "MAE",
    "kappa": "Weighted kappa",
}
NOT_SHARES = {"auc", "mae", "kappa"}  # written as they are, and not in per cent
MARKS = {
    "enrolled": "uses each test speaker's other, unlabelled recordings",
    "oracle": "picks each fold's best voice by its test score, so it is not a usable system",
}
INTERVALS = f"In brackets: {LEVEL:.0%} bootstrap intervals over the test speakers."


def metric(name: str) -> str:
    return METRICS[name.removeprefix(PERSON)] + " per person" * name.startswith(PERSON)


def method(name: str) -> str:
    return name.replace("_", " ")


def system(converter: str, how: str, voices: int, enrolled: bool, oracle: bool = False) -> str:
    marks = ", ".join(mark for mark, on in zip(MARKS, (enrolled, oracle), strict=True) if on)
    name = f"{converter} {method(how)}" if voices > 1 else converter
    return f"{name} ({marks})" if marks else name


def number(value: float, of: str = "", sign: str = "") -> str:
    """A score of the metric, or nothing if it is missing."""
    if pd.isna(value):
        return ""
    if of.removeprefix(PERSON) in NOT_SHARES:
        return f"{value:{sign}z.3f}"
    return f"{round(100 * value, 6):{sign}z.1f}"


def estimate(value: float, low: float, high: float, of: str = "", sign: str = "") -> str:
    ends = "" if pd.isna(low) else f" [{number(low, of, sign)}, {number(high, of, sign)}]"
    return number(value, of, sign) + ends


def estimates(columns: pd.DataFrame, of: str = "", sign: str = "") -> list[str]:
    """From three columns: the value and its interval."""
    return [estimate(value, low, high, of, sign) for value, low, high in columns.to_numpy(float)]


def systems(rows: pd.DataFrame) -> list[str]:
    return [system(*row) for row in rows[["converter", "method", "voices", *MARKS]].to_numpy()]


def voices(rows: pd.DataFrame) -> list[str]:
    """A selected system has none of its own."""
    return [str(number or "") for number in rows.voices]


def chosen(selection: pd.DataFrame, selector: str) -> str:
    """What the selector took, such as `warp pooled in 4 folds and none in 1 fold`."""
    rows = selection[selection[selector]]
    methods = selection.groupby("converter").method.nunique()
    names = pd.Series(
        system(r.converter, r.method, methods[r.converter], False) for r in rows.itertuples()
    )
    if len(names) == 1:
        return str(names[0])
    parts = [f"{name} in {count(folds, 'fold')}" for name, folds in names.value_counts().items()]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def choices(selection: pd.DataFrame) -> list[str]:
    """Footnotes on what each selector took."""
    return [
        f"{selector}: by validation on the training speakers, {chosen(selection, selector)}."
        for selector in SELECTORS
        if selection[selector].any()
    ]


def meanings(rows: pd.DataFrame) -> list[str]:
    """Footnotes for the marks that the rows have."""
    return [f"{mark}: {meaning}." for mark, meaning in MARKS.items() if rows[mark].any()]


def p_value(p: float) -> str:
    return "" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
