from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import splits
from voicevote.corpora.base import Recording
from voicevote.errors import InputError


def recordings(folds, labels="xy"):
    """Two recordings for each (speaker, fold), both as the standard split and as a column."""
    return [
        Recording(f"{line}{label}", Path(), speaker, label, f"line {line}", fold, {"part": fold})
        for line, (speaker, fold) in enumerate(folds)
        for label in labels
    ]


@given(
    st.lists(st.tuples(st.sampled_from("abcdefgh"), st.sampled_from("xyz")), min_size=1), st.data()
)
def test_no_fold_is_empty_and_row_order_does_not_matter(pairs, data):
    count = data.draw(st.integers(1, len({speaker for speaker, _ in pairs})))
    folds = splits.stratify(*zip(*pairs, strict=True), count, seed=0)
    assert set(folds.values()) == set(range(count))
    shuffled = data.draw(st.permutations(pairs))
    assert splits.stratify(*zip(*shuffled, strict=True), count, seed=0) == folds


@given(st.integers(2, 30), st.integers(2, 30), st.integers(2, 8), st.integers(0, 9))
def test_a_diagnosis_is_spread_evenly(patients, controls, count, seed):
    labels = ["patient"] * patients + ["control"] * controls
    folds = splits.stratify(map(str, range(len(labels))), labels, count, seed)
    sizes = Counter((labels[int(speaker)], fold) for speaker, fold in folds.items())
    for label in set(labels):
        spread = [sizes[label, fold] for fold in range(count)]
        assert max(spread) - min(spread) <= 1


def test_the_users_choice_comes_before_the_standard_split_and_that_before_the_default():
    standard = recordings(zip("abcdef", "ppqqrr", strict=True))
    assert set(splits.assign(standard, {}, 0).values()) == set("pqr")
    assert set(splits.assign(standard, {"folds": 2}, 0).values()) == set("12")
    assert set(splits.assign(recordings((s, "") for s in "abcdef"), {}, 0).values()) == set("12345")
    assert set(splits.assign(recordings((s, "") for s in "abc"), {}, 0).values()) == set("123")


def test_a_fixed_split_is_known_by_its_usual_words():
    given = recordings([("a", "Train"), ("b", "dev"), ("c", "TEST")])
    folds = splits.assign(given, {"column": "Part"}, 0)
    assert folds == {"a": "train", "b": "val", "c": "test"}
    assert splits.tested(folds.values()) == ["test"]


@pytest.mark.parametrize(
    ("folds", "split", "message"),
    [
        (
            ["a1", "a2", "b2"],
            {"column": "part"},
            r"'a' is in folds '1' \(line 0\) and '2' \(line 1\)",
        ),
        ([("a", "1"), ("b", "")], {"column": "part"}, "line 1: no fold"),
        (["a1", "b1"], {"column": "part"}, "the same fold"),
        ([("a", "train"), ("b", "tset")], {"column": "part"}, "not train, tset"),
        (["a1", "b2"], {"column": "fold"}, "no such column. Its further columns: part"),
        (["a1", "b2"], {"folds": 3}, "the corpus has 2 speakers"),
    ],
)
def test_an_unusable_split_is_explained(folds, split, message):
    with pytest.raises(InputError, match=message):
        splits.assign(recordings(folds), split, 0)


def test_a_fold_must_leave_two_labels_to_train_on():
    lopsided = recordings(["a1"], "x") + recordings(["b2"], "xy")
    with pytest.raises(InputError, match="fold '2' leaves only the label 'x'"):
        splits.assign(lopsided, {}, 0)


def test_the_speaker_column_leaves_one_speaker_out():
    assert splits.assign(recordings(["a1", "b1"]), {"column": "speaker"}, 0) == {"a": "a", "b": "b"}
