import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from voicevote.evaluation import voting


def vote(singles, truth):
    singles = np.array(singles)
    return {a.method: a for a in voting.answers(singles, singles[0], np.array(truth), "accuracy")}


def test_the_hard_vote_counts_heads_and_the_soft_vote_weighs_confidence():
    answers = vote([[[0.6, 0.4]], [[0.6, 0.4]], [[0.0, 1.0]]], [1])
    assert answers["hard_vote"].predicted == [0]
    assert answers["soft_vote"].predicted == [1]
    assert answers["single_best"].voice == 2
    np.testing.assert_allclose(answers["hard_vote"].probabilities, [[2 / 3, 1 / 3]])


def test_a_tie_goes_to_the_likelier_of_the_tied_labels():
    answers = vote([[[0.5, 0.05, 0.45]], [[0.0, 0.55, 0.45]]], [0])
    assert answers["soft_vote"].predicted == [2]
    assert answers["hard_vote"].predicted == [1]


@given(st.integers(1, 6), st.integers(0, 999))
def test_votes_depend_on_neither_the_truth_nor_the_order_of_voices(voices, seed):
    rng = np.random.default_rng(seed)
    singles = rng.dirichlet(np.ones(3), (voices, 20))
    first, second = (vote(rng.permutation(singles), rng.integers(3, size=20)) for _ in "ab")
    assert " ".join(first) == "single_mean single_best hard_vote soft_vote pooled"
    for method in ("hard_vote", "soft_vote"):
        np.testing.assert_array_equal(first[method].predicted, second[method].predicted)
