from collections import Counter
from contextlib import nullcontext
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
        (["a1", "a2", "b2"], {"column": "part"}, "use `split: {group: part}`"),
        (["a1", "b2"], {"group": "site"}, "split.group is 'site', but the corpus has no such"),
        ([("a", "1"), ("b", "")], {"group": "part"}, "line 1: no part"),
        (["a1", "b1"], {"group": "part"}, "needs two folds, but the column 'part' has 1 value."),
        (["a1", "b2", "c2"], {"group": "part", "folds": 3}, "is 3, but .* has 2 values"),
        (["a1", "a2", "b2"], {"group": "part"}, r"joined into 1 by speakers .* 'a' \(1, 2\)"),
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


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.sampled_from("pqrstuvw")), min_size=1))
def test_groups_and_their_speakers_stay_whole_in_as_many_folds_as_they_allow(pairs):
    pairs = [*pairs, ("z", "apart")]
    folds = splits.assign(recordings(pairs), {"group": "part"}, 0)
    assert len({(group, folds[speaker]) for speaker, group in pairs}) == len({g for _, g in pairs})
    joined = [{speaker, group} for speaker, group in pairs]
    for name in set().union(*joined):
        joined = [s for s in joined if name not in s] + [
            set().union(*(s for s in joined if name in s))
        ]
    assert len(set(folds.values())) == min(len(joined), 5)
    assert splits.assign(recordings(reversed(pairs)), {"group": "part"}, 0) == folds


def test_a_group_is_not_divided_by_its_spelling():
    sites = recordings([("a", "Oslo"), ("b", "oslo"), ("c", "Bern")])
    folds = splits.assign(sites, {"group": "part"}, 0)
    assert folds["a"] == folds["b"] != folds["c"]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 20), st.integers(1, 6))))
def test_segments_are_refused_just_if_two_folds_share_audio(turns):
    folds = {"a": "1", "b": "1", "c": "2"}
    listed = [
        Recording("", Path("talk.wav"), speaker, "", "line", spans=((start, start + length),))
        for speaker, start, length in turns
    ]
    heard = {fold: set() for fold in "12"}
    for speaker, start, length in turns:
        heard[folds[speaker]].update(range(start, start + length))
    refused = pytest.raises(InputError, match=r"overlap from .* s of talk\.wav")
    with refused if heard["1"] & heard["2"] else nullcontext():
        splits.check_overlaps(listed, folds, ["talk"] * len(listed))
