from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote.corpora import chat
from voicevote.errors import InputError

FORMAT = "adress"
SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 6)).map(lambda s: (s[0], sum(s))))


def test_full_recordings_have_their_labels_and_the_challenges_split(listed):
    recordings, folds, (gender, chunks) = listed()
    dementia = [r.speaker for r in recordings if r.label == "dementia"]
    assert dementia == ["S004", "S005", "S006", "S161", "S163"]
    assert list(folds.values()) == ["train"] * 6 + ["test"] * 4
    assert {(r.file.name, r.spans) for r in recordings} == {(f"{s}.wav", ()) for s in folds}
    assert recordings[0].columns == {"sex": "male", "age": "61", "mmse": ""}
    assert recordings[-1].columns == {"sex": "", "age": "73", "mmse": "19"}
    assert "meta_data_test.txt gives gender as a code" in gender
    assert "left out: 10 in Normalised_audio-chunks" in chunks


def test_the_test_set_may_be_under_another_parent_or_absent(listed, root):
    folds = listed().folds
    (root.parent / "later").mkdir()
    (root / "test").rename(root.parent / "later/test")
    assert listed(root.parent).folds == folds
    assert "only its part 'train' is there" in listed().notes[-1]


def test_test_labels_of_another_name_must_be_named(listed, root):
    expected = listed().recordings
    (root / "meta_data_test.txt").rename(root / "key.txt")
    with pytest.raises(InputError, match=r"no labels.*corpus\.labels"):
        listed()
    assert listed(labels=str(root / "key.txt")).recordings == expected
    with pytest.raises(InputError, match=r"meta_data\.txt has no column 'label'"):
        listed(labels="test/meta_data.txt")


def test_tables_that_disagree_are_not_chosen_between(listed, root):
    (root / "test_results.txt").write_text("ID;Label\nS160;1\nS161;1\nS162;0\nS163;1\n")
    with pytest.raises(InputError, match="different labels"):
        listed()


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_interviewer_can_be_dropped(listed, root, newline):
    for file in root.rglob("*.cha"):
        file.write_bytes(file.read_bytes().replace(b"\n", newline))
    recordings, _, notes = listed(interviewer="drop")
    assert {r.spans for r in recordings} == {((0.1, 0.3), (0.35, 0.55))}
    assert "no time mark, and so cannot be kept or cut: 10." in notes[1]


def test_dropping_the_interviewer_needs_timed_transcripts(listed, root):
    transcript = root / "train/transcription/cc/S001.cha"
    transcript.write_text("*PAR:\ta boy .\n")
    with pytest.raises(InputError, match=r"S001\.cha: no \*PAR turn has a time mark"):
        listed(interviewer="drop")
    transcript.unlink()
    with pytest.raises(InputError, match=r"one S001\.cha, but has none"):
        listed(interviewer="drop")


@given(SPANS, SPANS)
def test_what_is_left_is_all_that_was_kept_and_not_cut(kept, cut):
    def moments(spans):
        return {time for span in spans for time in range(*span)}

    left = chat.without(kept, cut)
    assert moments(left) == moments(kept) - moments(cut)
    assert all(end < start for (_, end), (start, _) in pairwise(left))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("train/cc_meta_data.txt", "S001", "S004", "line 2: S004 has no recording among the cc"),
        ("train/cc_meta_data.txt", "S002", "S001", "line 3: S001 is already listed"),
        ("meta_data_test.txt", "S160", "S199", "has no row for S160"),
        ("meta_data_test.txt", ";1;19", ";2;19", "line 3: the label is '2'"),
    ],
)
def test_a_problem_is_named_with_its_line(listed, edit, name, old, new, message):
    edit(name, old, new)
    with pytest.raises(InputError, match=message):
        listed()
