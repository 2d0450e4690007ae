import numpy as np
import pandas as pd
import pytest

from voicevote.report.answer import answers

NONE = ("none", "pooled", 0, np.nan, np.nan)


def summary(*rows, enrolled=()):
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
        voices=np.where(table.converter == "none", 1, 5),
        oracle=table.method == "single_best",
        enrolled=table.converter.isin(enrolled),
    )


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
def test_the_verdict_needs_both_the_interval_and_the_adjusted_test(gain, half, p, verdict, said):
    [answer] = answers(summary(NONE, ("warp", "soft_vote", gain, half, p)))
    assert answer.verdict == verdict
    assert said in answer.reason


def test_neither_the_oracle_nor_an_enrolled_system_answers_for_conversion():
    rows = summary(
        NONE,
        ("warp", "single_best", 0.2, 0.01, np.nan),
        ("warp", "pooled", 0.01, 0.02, 0.5),
        ("world", "hard_vote", 0.12, 0.2, 0.5),
        ("world", "pooled", 0.1, 0.02, 0.001),
        enrolled=["world"],
    )
    plain, enrolled = answers(rows)
    assert plain.verdict == "Without enrolment: no gain was shown."
    assert "71.0% with warp pooled" in plain.reason
    assert "adjustment for 3 comparisons" in plain.reason
    assert enrolled.verdict == "With enrolment: yes."
    assert "80.0% with world pooled" in enrolled.reason


@pytest.mark.parametrize("row", [NONE, ("warp", "pooled", 0, np.nan, np.nan)])
def test_without_both_sides_nothing_is_claimed(row):
    assert [answer.verdict for answer in answers(summary(row))] == ["Not tested."]
