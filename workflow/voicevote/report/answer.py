"""Did conversion help? In words, from the summary."""

from typing import Any, NamedTuple

import pandas as pd

from voicevote.evaluation import AUTO, BASELINE, SELECTORS, words
from voicevote.evaluation.intervals import LEVEL, smallest_p
from voicevote.evaluation.summary import distinct


class Answer(NamedTuple):
    verdict: str
    reason: str
    tone: str = "open"  # or gain, or loss


def headline(summary: pd.DataFrame) -> pd.DataFrame:
    """Each system's row for the headline metric, with its `name`."""
    rows = distinct(summary[summary.headline])
    return rows.assign(name=words.systems(rows))


def ranked(summary: pd.DataFrame) -> pd.DataFrame:
    """The systems that one could use, from the highest score down."""
    rows = headline(summary).query("not oracle and method != 'single_mean'")
    return rows.sort_values("value", ascending=False, kind="stable")


def answers(summary: pd.DataFrame, selection: pd.DataFrame) -> list[Answer]:
    """One for each selector that had a converter to choose. The test speakers pick nothing."""
    rows = headline(summary).set_index("converter", drop=False)
    converted = selection[selection.converter != BASELINE]
    if converted.empty or BASELINE not in rows.index:
        top = rows.iloc[0]
        lack = "No converter ran" if converted.empty else f"Add {BASELINE} to the converters"
        score = words.estimate(top.value, top.ci_low, top.ci_high)
        reason = f"{lack}. {words.metric(top.metric)} is {score}% with {top['name']}."
        return [Answer("Not tested.", reason)]
    selectors = [SELECTORS[int(enrolled)] for enrolled in sorted(set(converted.enrolled))]
    family = rows.drop(AUTO).p_holm.count()
    return [
        _answer(
            rows.loc[selector],
            words.chosen(selection, selector),
            rows.value[BASELINE],
            claims=1 if selector == AUTO else family,
            both=len(selectors) > 1,
        )
        for selector in selectors
    ]


def _answer(row: Any, chosen: str, baseline: float, claims: int, both: bool) -> Answer:
    excludes, holds = row.delta_low > 0 or row.delta_high < 0, row.p_holm < 1 - LEVEL
    interval = (
        f"The {LEVEL:.0%} interval of that paired difference, "
        f"[{words.number(row.delta_low, sign='+')}, {words.number(row.delta_high, sign='+')}], "
        f"{'excludes' if excludes else 'includes'} zero"
    )
    p = words.p_value(row.p_holm)
    test = f"p {p.replace('<', '< ') if '<' in p else f'= {p}'}"
    test += f" after Holm's adjustment for {claims} comparisons" * int(claims > 1)
    tone = "open"
    if pd.isna(row.delta_low):
        verdict, evidence = "there is no telling", "One test speaker gives no interval."
    elif not excludes:
        verdict, evidence = "no gain was shown", f"{interval} ({test})."
    elif holds:
        verdict, tone = ("yes", "gain") if row.delta > 0 else ("no, it did harm", "loss")
        evidence = f"{interval} ({test})."
    else:
        verdict = "perhaps, but it is not established" if row.delta > 0 else "no"
        evidence = f"{interval}, but the test is not significant ({test})."
        if claims * smallest_p(row.speakers) >= 1 - LEVEL:
            evidence += f" With only {row.speakers} test speakers, it never could be."
    opening = "with enrolment: " if row.enrolled else "without enrolment: " * both
    reason = (
        f"{words.metric(row.metric)} is {words.number(row.value)}% with {row.converter}, against "
        f"{words.number(baseline)}% without conversion: {words.number(row.delta, sign='+')} "
        f"points. {evidence} Without seeing the test speakers, it chose {chosen}."
    )
    if row.enrolled:
        reason += f" It {words.MARKS['enrolled']}."
    return Answer(f"{opening}{verdict}.".capitalize(), reason, tone)
