import numpy as np
import pandas as pd
import pytest

from voicevote.report.answer import answers

NONE = ("none", "pooled", 0, np.nan, np.nan)
ENROLLED = ["world", "auto-enrolled"]


def summary(*rows):
    """From (converter, method, gain, half the interval, adjusted p)."""
    table = pd.DataFrame(rows, columns=["converter", "method", "delta", "half", "p_holm"])
    return table.assign(
        metric="uar",
        headline=True,
        speakers=5,
        value=0.7 + table.delta,
        ci_low=0.6,
        ci_high=0.9,
        delta_low=table.delta - table.half,
        delta_high=table.delta + table.half,
        voices=table.converter.map({"none": 1, "warp": 5, "world": 5}).fillna(0),
        oracle=table.method == "single_best",
        enrolled=table.converter.isin(ENROLLED),
    )


def selection(*converters):
    """One fold, in which each selector takes the last system that it may."""
    rows = [(c, m) for c in converters for m in ["soft_vote"] * (c != "none") + ["pooled"]]
    table = pd.DataFrame(rows, columns=["converter", "method"])
    table["enrolled"] = table.converter.isin(ENROLLED)
    table["auto"] = table.index == table.index[~table.enrolled].max()
    table["auto-enrolled"] = table.enrolled & (table.index == table.index[-1])
    return table


@pytest.mark.parametrize(
    ("gain", "half", "p", "verdict", "said"),
    [
        (0.05, 0.02, 0.01, "Yes.", "[+3.0, +7.0], excludes zero (p = 0.010)"),
        (0.05, 0.04, 0.2, "Perhaps, but it is not established.", "only 5 test speakers"),
        (0.05, 0.06, 0.01, "No gain was shown.", "includes zero"),
        (-0.05, 0.02, 1e-4, "No, it did harm.", "-5.0 points"),
        (0.05, np.nan, np.nan, "There is no telling.", "One test speaker"),
    ],
)
def test_the_verdict_needs_both_the_interval_and_the_test(gain, half, p, verdict, said):
    rows = summary(("auto", "selected", gain, half, p), NONE, ("warp", "pooled", 0.2, 0.01, 0.001))
    [answer] = answers(rows, selection("none", "warp"))
    assert answer.verdict == verdict
    assert said in answer.reason


def test_no_system_answers_for_conversion_by_its_test_score():
    rows = summary(
        ("auto", "selected", 0.01, 0.02, 0.5),
        ("auto-enrolled", "selected", 0.1, 0.02, 0.001),
        NONE,
        ("warp", "single_best", 0.2, 0.01, np.nan),
        ("warp", "soft_vote", 0.15, 0.02, 0.001),
        ("world", "hard_vote", 0.2, 0.02, 0.001),
    )
    plain, enrolled = answers(rows, selection("none", "warp", "world"))
    assert plain.verdict == "Without enrolment: no gain was shown."
    assert "71.0% with auto," in plain.reason
    assert "it chose warp pooled." in plain.reason
    assert "Holm" not in plain.reason
    assert enrolled.verdict == "With enrolment: yes."
    assert "80.0% with auto-enrolled," in enrolled.reason
    assert "adjustment for 3 comparisons" in enrolled.reason


@pytest.mark.parametrize("row", [NONE, ("warp", "pooled", 0, np.nan, np.nan)])
def test_without_both_sides_nothing_is_claimed(row):
    rows = summary(("auto", "selected", *row[2:]), row)
    assert [answer.verdict for answer in answers(rows, selection(row[0]))] == ["Not tested."]
