import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtr
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from simulation import coverage, simulate
from voicevote.evaluation import intervals, metrics
from voicevote.evaluation.intervals import Estimate
from voicevote.evaluation.trial import System, Trial
from voicevote.labels import Labels


def estimate(scores):
    """Of the mean of each speaker's score."""
    return Estimate(intervals.resamples(len(scores), 0) @ scores / len(scores), len(scores))


def two_labels(truth, scores, speakers):
    cases = pd.DataFrame({"speaker": speakers, "truth": truth})
    shares = np.stack([1 - expit(scores), expit(scores)], axis=1)[None]
    system = System("x", "pooled", {}, shares.argmax(axis=2), shares, {})
    trial = Trial(cases, Labels("ab", 1), [system], 0)
    return trial.estimates(system, metrics.applicable(trial.labels))


@pytest.mark.parametrize("speakers", [2, 3, 5, 10, 24])
def test_intervals_cover_the_truth_with_very_different_speakers(speakers):
    rng = np.random.default_rng(0)
    scores = rng.binomial(60, rng.beta(3.5, 1.5, (1000, speakers))) / 60
    assert 0.92 <= coverage(map(estimate, scores), 0.7) <= 0.985


@pytest.mark.parametrize("recordings", [1, 60])
@pytest.mark.parametrize(("mean", "spread"), [(1, 1.5), (2, 1.5), (2, 3), (3, 1)])
def test_ten_speakers_cover_scores_and_differences_near_the_ceiling(recordings, mean, spread):
    found = simulate(10, recordings, mean, spread, corpora=1000)
    assert min(found["score"], found["difference"]) >= 0.92


def test_ten_speakers_cover_the_auc_and_the_uar():
    """Each speaker shifts the scores, and has a separation of their own."""
    rng = np.random.default_rng(0)
    truth, speakers = np.tile([0, 1], 100), np.repeat(np.arange(10), 20)
    found = []
    for _ in range(400):
        shift, separation = rng.normal([0, 0.7], [0.8, 0.4], (10, 2))[speakers].T
        scores = shift + (2 * truth - 1) * separation + rng.normal(size=200)
        found.append(two_labels(truth, scores, speakers))
    margin = 0.7 / np.sqrt(1 + 0.8**2 + 0.4**2)
    assert coverage([one["auc"] for one in found], ndtr(np.sqrt(2) * margin)) >= 0.92
    assert coverage([one["uar"] for one in found], ndtr(margin)) >= 0.92


def test_the_aucs_draws_are_close_to_recomputing_it():
    rng = np.random.default_rng(0)
    truth, speakers = rng.integers(2, size=300), np.repeat(np.arange(30), 10)
    scores = truth + rng.normal(size=30)[speakers] + rng.normal(size=300)
    weights = intervals.resamples(30, 0)[:100, speakers]
    exact = [roc_auc_score(truth, scores, sample_weight=row) for row in weights]
    errors = two_labels(truth, scores, speakers)["auc"].scores[:100] - exact
    assert errors.std() < 0.2 * np.std(exact)


def test_a_perfect_sensitivity_has_wilsons_interval_for_the_people_with_the_label():
    truth = np.array([1] * 8 + [0] * 30)
    found = two_labels(truth, truth - 0.5, np.arange(38))["sensitivity"]
    assert found.interval == pytest.approx(tuple(binomtest(8, 8).proportion_ci(method="wilson")))


def test_holm_on_a_case_worked_by_hand():
    adjusted = intervals.holm(np.array([0.04, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(adjusted, [0.09, 0.04, 0.09, 0.6])
