"""The results table as text for a terminal."""

import textwrap
from collections.abc import Mapping, Sequence

import pandas as pd

from voicevote.check.verdict import OK
from voicevote.evaluation import BASELINE, words
from voicevote.evaluation.summary import DIFFERENCE, ESTIMATE, distinct

WIDTH = 100
HEARD_AS = "Heard as: whom a probe trained on original speech names, before and after conversion."


def render(summary: pd.DataFrame, metric: str, title: str, notes: Sequence[str]) -> str:
    rows = distinct(summary[summary.metric == metric])
    columns = {
        "converter": list(rows.converter),
        "method": list(rows.method.where(rows.voices > 1, "")),
        "voices": words.voices(rows),
        f"{words.metric(metric)} %": words.estimates(rows[ESTIMATE]),
        f"against {BASELINE}": words.estimates(rows[DIFFERENCE], sign="+"),
        "p (Holm)": list(rows.p_holm.map(words.p_value)),
        "": [", ".join(m for m in words.MARKS if row[m]) for row in rows.to_dict("records")],
    }
    return _table(title, columns, [words.INTERVALS, *words.meanings(rows), *notes])


def render_printed(caption: str, cells: pd.DataFrame, notes: Sequence[str]) -> str:
    return _table(caption, {name: list(column) for name, column in cells.items()}, notes)


def render_check(check: pd.DataFrame, notes: Sequence[str]) -> str:
    if check.empty:
        return ""
    where = "Each voice has a row in conversion.csv."
    return _table("Conversion check", check_columns(check), [f"{HEARD_AS} {where}", *notes])


def check_columns(check: pd.DataFrame) -> dict[str, list[str]]:
    """A line for each converter, with the means of its voices and how many have each fault."""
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

    return {
        "converter": list(totals.index),
        "heard as source": change("source"),
        "as target": change("target"),
        "words kept": list(percent.words_kept),
        "silent": list(totals.silent.astype(str)),
        "not finite": list(totals.not_finite.astype(str)),
        "voices": [verdict(voices) or OK for _, voices in groups.verdict],
    }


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
