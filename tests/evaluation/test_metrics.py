import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as peer

from voicevote.evaluation import metrics
from voicevote.labels import Labels


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 2)), min_size=1))
def test_metrics_agree_with_scikit_learn(rows):
    truth, predicted, groups = np.array(rows).T
    counts = metrics.tally(truth, predicted, groups, (3, 5)).sum(axis=0)
    assert {name: metrics.score(name, counts) for name in metrics.BASIC} == pytest.approx(
        {
            "accuracy": peer.accuracy_score(truth, predicted),
            "uar": peer.balanced_accuracy_score(truth, predicted),
            "macro_f1": peer.f1_score(truth, predicted, average="macro"),
            "macro_precision": peer.precision_score(
                truth, predicted, average="macro", zero_division=0
            ),
        }
    )


@pytest.mark.parametrize("values", [[0, 1], [0, 1, 2, 3], [4, 0, 1]])
@given(seed=st.integers(0, 1000))
def test_clinical_metrics_agree_with_scikit_learn(values, seed):
    rng, classes = np.random.default_rng(seed), len(values)
    truth = np.append(np.arange(classes), rng.integers(classes, size=20))
    weights = rng.integers(1, 4, (len(truth), classes)) + np.eye(classes)[truth]  # with many ties
    shares = weights / weights.sum(axis=1, keepdims=True)
    said, labels = shares.argmax(axis=1), Labels("abcd"[:classes], 1, values)
    counts = metrics.tally_all(truth, said, shares, rng.integers(3, size=len(truth)), 3, labels)
    found = {name: m.score(counts.sum(axis=0)) for name, m in metrics.applicable(labels).items()}
    levels = np.array(values)[truth], np.array(values)[said]
    expected = {
        "auc": peer.roc_auc_score(np.eye(classes)[truth], shares),
        "sensitivity": peer.recall_score(truth == 1, said == 1),
        "specificity": peer.recall_score(truth != 1, said != 1),
        "mae": peer.mean_absolute_error(*levels),
        "kappa": peer.cohen_kappa_score(*levels, labels=range(5), weights="quadratic"),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_metric_that_the_test_cases_leave_undefined_is_nan():
    ill, labels = np.ones(3, int), Labels("ab", 1, [0, 1])
    counts = metrics.tally_all(ill, ill, np.eye(2)[ill], 0 * ill, 1, labels)[0]
    scores = {name: metric.score(counts) for name, metric in metrics.applicable(labels).items()}
    assert {name for name, score in scores.items() if np.isnan(score)} == {
        "auc",
        "specificity",
        "kappa",
    }
