import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as peer

from voicevote.evaluation import curves


@given(st.integers(0, 1000))
def test_confusions_and_roc_curves_agree_with_scikit_learn(seed):
    truth, said = np.random.default_rng(seed).integers(4, size=(2, 60))
    expected = peer.confusion_matrix(truth, said, labels=range(4))
    np.testing.assert_array_equal(curves.confusion(truth, said, 4), expected)
    rates = peer.roc_curve(truth == 1, said, drop_intermediate=False)[:2]
    np.testing.assert_allclose(curves.roc(truth == 1, said / 4), rates)


def test_calibration_worked_by_hand():
    sure = np.array([0.6, 0.6, 0.9, 0.9])
    bins = curves.reliability(np.array([0, 1, 0, 0]), np.zeros(4, int), np.c_[sure, 1 - sure])
    assert bins.to_numpy().tolist() == [[0.6, 0.5, 2], [0.9, 1, 2]]
    assert curves.calibration_error(bins) == pytest.approx(0.1)
