import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from voicevote.classifiers import conjugate, linear


@pytest.fixture(scope="module", params=[linear.LARGEST_GRAM, 0])
def _either_solver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linear, "LARGEST_GRAM", request.param)
        patch.setattr(conjugate, "DIRECTIONS", 16)
        patch.setattr(conjugate, "SAMPLE", 40)
        yield


pytestmark = pytest.mark.usefixtures("_either_solver")


@pytest.mark.parametrize("c", [1e-4, 1, 1e3])
def test_ridge_copes_with_constant_and_repeated_dimensions(c, caplog):
    labels = np.arange(60) % 2
    features = np.c_[np.zeros((60, 20)), np.tile(2 * labels[:, None] - 1, 20)].astype("f")
    for x, expected in [(features, 2 * labels - 1), (0 * features, np.zeros(60))]:
        (scorer,) = linear.ridge(x, labels, np.ones((1, 60)), {"c": c}, 0)
        shrunk = expected * 60 * c / (1 + 60 * c)
        np.testing.assert_allclose(linear.score(scorer, x)[:, 1], shrunk, rtol=0.02, atol=1e-5)
    assert not caplog.records


@given(st.integers(12, 80), st.integers(2, 100), st.sampled_from([0.01, 1, 30]), st.booleans())
def test_each_fit_reaches_the_solution_of_scikit_learn(rows, width, c, hinge):
    rng = np.random.default_rng([rows, width])
    labels = np.arange(rows) % 3
    features = (rng.normal(size=(rows, width)) + rng.normal(size=(3, width))[labels] / 2).astype(
        "f"
    )
    unseen = rng.normal(size=(20, width)).astype("f")
    weights = np.stack([np.ones(rows), rng.uniform(0.5, 2, rows) * (np.arange(rows) >= 6)])

    def design(x):
        return np.c_[x / np.sqrt(width), np.ones(len(x))]

    scorers = (linear.svm if hinge else linear.ridge)(features, labels, weights, {"c": c}, 0)
    for scorer, weight in zip(scorers, weights, strict=True):
        peer = (
            LinearSVC(C=c, fit_intercept=False, dual=False, tol=1e-10)
            if hinge
            else Ridge(alpha=1 / (2 * c), fit_intercept=False)
        )
        expected = []
        for label in range(3):
            peer.fit(design(features), np.where(labels == label, 1, -1), weight)
            expected.append(design(unseen) @ peer.coef_.ravel())
        np.testing.assert_allclose(
            linear.score(scorer, unseen).T, expected, atol=0.03 * np.abs(expected).max()
        )
