import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import predicted
from voicevote.evaluation import ensemble
from voicevote.evaluation.trial import Trial
from voicevote.labels import Labels

# Three voices' probabilities of the true label, a, for four recordings.
RIGHT = np.array([[0.9, 0.9, 0.6, 0.1], [0.9, 0.6, 0.4, 0.2], [0.9, 0.3, 0.2, 0.9]])


def trial_of(right):
    voices = np.stack([right, 1 - right], axis=2)
    return Trial.of(predicted("a" * right.shape[1], voices), Labels(["a", "b"]), 0)


def test_the_hard_votes_diagnostics_worked_by_hand():
    """Wrong votes: 0, 1, 2 and 2 of 3. A split recording has a disagreement of 4/9."""
    row = ensemble.diagnostics(trial_of(RIGHT)).set_index("method").loc["hard_vote"]
    expected = {
        "single_error": 5 / 12,
        "wrong_share": 5 / 12,
        "vote_error": 1 / 2,
        "eir": -1 / 5,
        "disagreement": 1 / 3,
        "bound": 2 * (5 / 12 - 1 / 6),
        "shortfall": 1 / 4,  # at t = 1/3, two recordings are lost and one is won
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert not row.competent


def test_the_soft_votes_diagnostics_worked_by_hand():
    """The mean probabilities of the true label are 0.9, 0.6, 0.4 and 0.4."""
    row = ensemble.diagnostics(trial_of(RIGHT)).set_index("method").loc["soft_vote"]
    expected = {"wrong_share": 0.425, "disagreement": 0.405, "bound": 0.445, "eir": -0.2}
    assert row[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("wrong", "gap"),
    [([0, 0.4, 0.6], 0), ([0, 0, 1], 0), ([0, 0, 0.6], 1 / 3), ([0.4, 0.5], 1 / 2), ([1], 1)],
)
def test_competence_worked_by_hand(wrong, gap):
    assert ensemble.shortfall(np.array(wrong, float)) == pytest.approx(gap)


@given(st.lists(st.integers(0, 8), min_size=1))
def test_competence_is_its_definition(eighths):
    w = np.array(eighths) / 8
    gaps = [
        np.mean((w >= 0.5) & (w <= 1 - t)) - np.mean((t <= w) & (w < 0.5))
        for t in np.arange(33) / 64
    ]
    assert ensemble.shortfall(w) == pytest.approx(max(gaps))


@given(st.integers(0, 1000))
def test_a_competent_hard_vote_keeps_to_the_bound(seed):
    right = np.random.default_rng(seed).random((5, 60)) ** 0.5
    row = ensemble.diagnostics(trial_of(right)).iloc[0]
    assert not row.competent or row.vote_error <= min(row.bound, row.single_error)


def test_the_curve_runs_from_single_voices_to_the_whole_vote():
    """Each voice is wrong on a recording of its own, where the others outvote it."""
    curve = ensemble.curve(trial_of(0.9 - 0.7 * np.eye(3, 4)), "accuracy")
    assert len(curve) == 2 * 3 * 4
    assert set(curve.value[curve.voices == 1]) == {0.75}
    assert set(curve.value[curve.voices == 3]) == {1}


def test_distortion_worked_by_hand():
    centres = {"x": {"v0": np.array([0, 0]), "v1": np.array([3, 4])}}
    pairs = ensemble.distortion(trial_of(np.array([[0.5], [0.25]])), centres).set_index("voice")
    assert list(pairs.distance) == [5, 5]
    assert pairs.kl["v0"] == pytest.approx(0.25 * np.log(0.5) + 0.75 * np.log(1.5))
    assert pairs.kl["v1"] == pytest.approx(0.5 * np.log(2) + 0.5 * np.log(2 / 3))


def test_the_power_law_has_the_fitted_slope_and_lies_below_every_point():
    distance = np.repeat([1.0, 2, 4], 2)
    pairs = pd.DataFrame({"distance": distance, "kl": np.tile([0.1, 0.3], 3) * distance**2})
    assert ensemble.power_law(pairs) == pytest.approx((0.1, 2))


def test_the_subsets_use_the_voices_evenly():
    curve = ensemble.curve(trial_of(0.9 - 0.7 * np.tri(4)), "accuracy")
    assert sorted(curve.query("voices == 1 and method == 'soft_vote'").value) == [
        0,
        0.25,
        0.5,
        0.75,
    ]
