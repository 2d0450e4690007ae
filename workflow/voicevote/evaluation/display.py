"""The results table as text for a terminal."""

import textwrap
from collections.abc import Mapping, Sequence

import pandas as pd

from voicevote.check.verdict import OK
from voicevote.evaluation.intervals import LEVEL
from voicevote.evaluation.summary import BASELINE

WIDTH = 100
NAMES = {
    "uar": "UAR",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "macro_precision": "Macro precision",
}
MEANINGS = {
    "enrolled": "uses each test speaker's other, unlabelled recordings",
    "oracle": "picks each fold's best voice by its test score, so it is not a usable system",
}


def render(summary: pd.DataFrame, metric: str, title: str, notes: Sequence[str]) -> str:
    rows = summary[
        (summary.metric == metric) & ((summary.voices > 1) | (summary.method == "pooled"))
    ]
    columns = {
        "converter": list(rows.converter),
        "method": list(rows.method.where(rows.voices > 1, "")),
        "voices": list(rows.voices.astype(str)),
        f"{NAMES[metric]} %": _estimates(rows[["value", "ci_low", "ci_high"]], "5.1f"),
        f"against {BASELINE}": _estimates(rows[["delta", "delta_low", "delta_high"]], "+5.1f"),
        "p (Holm)": [
            "" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}" for p in rows.p_holm
        ],
        "": [", ".join(mark for mark in MEANINGS if row[mark]) for row in rows.to_dict("records")],
    }
    footnotes = [
        f"In brackets: {LEVEL:.0%} bootstrap intervals over the test speakers.",
        *(f"{mark}: {meaning}." for mark, meaning in MEANINGS.items() if rows[mark].any()),
        *notes,
    ]
    return _table(title, columns, footnotes)


def render_check(check: pd.DataFrame, notes: Sequence[str]) -> str:
    """A line for each converter, with the means of its voices and how many have each fault."""
    if check.empty:
        return ""
    groups = check.groupby("converter", sort=False)
    percent = groups.mean(numeric_only=True).map(
        lambda share: "" if pd.isna(share) else f"{share:.0%}"
    )
    totals = groups[["outputs", "silent", "not_finite"]].sum()

    def change(whom: str) -> list[str]:
        pairs = zip(percent[f"{whom}_before"], percent[f"{whom}_after"], strict=True)
        return [before and f"{before} to {after}" for before, after in pairs]

    def verdict(voices: pd.Series) -> str:
        faults = voices[voices != OK].str.split("; ").explode().value_counts()
        return "; ".join(f"{fault} in {count} of {len(voices)}" for fault, count in faults.items())

    columns = {
        "converter": list(totals.index),
        "heard as source": change("source"),
        "as target": change("target"),
        "words kept": list(percent.words_kept),
        "silent": list(totals.silent.astype(str)),
        "not finite": list(totals.not_finite.astype(str)),
        "voices": [verdict(voices) or OK for _, voices in groups.verdict],
    }
    meaning = (
        "Heard as: whom a probe trained on original speech names, before and after conversion. "
        "Each voice has a row in conversion.csv."
    )
    return _table("Conversion check", columns, [meaning, *notes])


def _table(title: str, columns: Mapping[str, list[str]], footnotes: Sequence[str]) -> str:
    cells = [[name, *values] for name, values in columns.items() if any(values)]
    aligned = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
    lines = [
        title,
        "",
        *("  ".join(line).rstrip() for line in zip(*aligned, strict=True)),
        "",
        *(
            textwrap.fill(note, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
            for note in footnotes
        ),
    ]
    return "\n".join(lines) + "\n"


def _estimates(columns: pd.DataFrame, style: str) -> list[str]:
    return [
        ("" if pd.isna(value) else f"{value:{style}}")
        + (
            ""
            if pd.isna(low)
            else f" [{low:{style}}, {high:{style}}]".replace("[ ", "[").replace(",  ", ", ")
        )
        for value, low, high in 100 * columns.to_numpy()
    ]
