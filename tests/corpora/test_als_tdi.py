from collections import Counter

import pytest

from voicevote.errors import InputError

FORMAT = "als-tdi"


def test_the_score_is_the_recordings_and_the_split_the_lists(listed):
    recordings, folds, (note,) = listed()
    assert Counter(folds.values()) == {"train": 6, "val": 2, "test": 3}
    assert [(r.label, r.columns["date"]) for r in recordings if r.speaker == "Patient_1"] == [
        ("2", "2019-01-13"),
        ("1", "2019-02-13"),
        ("0", "2019-03-13"),
    ]
    assert "1 in none of train.tsv, val.tsv and test.tsv; 1 with a score other than" in note


def test_lists_that_are_elsewhere_must_be_named(listed, root, tmp_path, monkeypatch):
    expected = listed()
    for file in root.glob("*.tsv"):
        file.rename(tmp_path / file.name)
    _, folds, notes = listed()
    assert (len(folds), set(folds.values())) == (12, set("12345"))
    assert "The published split is not used" in notes[0]
    monkeypatch.setenv("HOME", str(tmp_path))
    assert listed(lists="~") == expected


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("Patient_7/20200101000000_4.wav", r"val\.tsv, line 2: the corpus has no recording"),
        ("Patient_1/20190113093000_2.wav", r"val\.tsv, line 2: .* already listed \(train"),
    ],
)
def test_a_problem_is_named_with_its_line(listed, edit, new, message):
    edit("val.tsv", "./\n", f"./\n{new}\n")
    with pytest.raises(InputError, match=message):
        listed()
