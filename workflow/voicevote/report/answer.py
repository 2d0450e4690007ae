"""Did conversion help? In words, from the summary."""

from typing import Any, NamedTuple

import pandas as pd

from voicevote.evaluation import words
from voicevote.evaluation.intervals import LEVEL, smallest_p
from voicevote.evaluation.summary import distinct
from voicevote.evaluation.trial import BASELINE


class Answer(NamedTuple):
    verdict: str
    reason: str
    tone: str = "open"  # or gain, or loss


def headline(summary: pd.DataFrame) -> pd.DataFrame:
    """Each system's row for the headline metric, with its `name`."""
    rows = distinct(summary[summary.headline])
    return rows.assign(name=words.systems(rows))


def ranked(summary: pd.DataFrame) -> pd.DataFrame:
    """The systems that one could use: first those whose gain is established, then by score."""
    rows = headline(summary).query("not oracle and method != 'single_mean'")
    established = (rows.delta_low > 0) & (rows.p_holm < 1 - LEVEL)
    rows = rows.assign(established=established)
    return rows.sort_values(["established", "value"], ascending=False, kind="stable")


def leaders(summary: pd.DataFrame) -> pd.DataFrame:
    """The best converted system without enrolment, and the best with it."""
    rows = ranked(summary)
    return rows[rows.converter != BASELINE].drop_duplicates("enrolled").sort_values("enrolled")


def answers(summary: pd.DataFrame) -> list[Answer]:
    """One for each of the leaders, since enrolment asks for more than a single recording."""
    rows, best = ranked(summary), leaders(summary)
    if best.empty or BASELINE not in set(rows.converter):
        top = rows.iloc[0]
        lack = "No converter ran" if best.empty else f"Add {BASELINE} to the converters to compare"
        score = words.estimate(top.value, top.ci_low, top.ci_high)
        reason = f"{lack}. {words.metric(top.metric)} is {score}% with {top['name']}."
        return [Answer("Not tested.", reason)]
    baseline = rows[rows.converter == BASELINE].value.iloc[0]
    claims = headline(summary).p_holm.count()
    return [_answer(row, baseline, claims, len(best) > 1) for row in best.itertuples()]


def _answer(row: Any, baseline: float, claims: int, both: bool) -> Answer:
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
    name = words.system(row.converter, row.method, row.voices, enrolled=False)
    reason = (
        f"{words.metric(row.metric)} is {words.number(row.value)}% with {name}, the leading "
        f"{'enrolled ' * row.enrolled}system on the test speakers, against "
        f"{words.number(baseline)}% without conversion: {words.number(row.delta, sign='+')} "
        f"points. {evidence}"
    )
    if row.enrolled:
        reason += f" It {words.MARKS['enrolled']}."
    return Answer(f"{opening}{verdict}.".capitalize(), reason, tone)
