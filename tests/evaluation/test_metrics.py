import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as peer

from voicevote.evaluation import metrics


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 2)), min_size=1))
def test_metrics_agree_with_scikit_learn(rows):
    truth, predicted, groups = np.array(rows).T
    counts = metrics.tally(truth, predicted, groups, (3, 5)).sum(axis=0)
    assert {name: metrics.score(name, counts) for name in metrics.METRICS} == pytest.approx(
        {
            "accuracy": peer.accuracy_score(truth, predicted),
            "uar": peer.balanced_accuracy_score(truth, predicted),
            "macro_f1": peer.f1_score(truth, predicted, average="macro"),
            "macro_precision": peer.precision_score(
                truth, predicted, average="macro", zero_division=0
            ),
        }
    )
