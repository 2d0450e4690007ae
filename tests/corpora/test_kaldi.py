import shutil
from math import inf

import pytest

from miniatures import write
from voicevote.errors import InputError

FORMAT = "kaldi"


def test_segments_have_their_times_speakers_and_labels(listed, root):
    recordings, _, notes = listed()
    assert [(r.speaker, r.label, *r.spans) for r in recordings[:4]] == [
        ("01", "calm", (0, 0.4)),
        ("01", "tense", (0.4, 0.8)),
        ("01", "calm", (0.8, 1.2)),
        ("01", "tense", (1.2, inf)),
    ]
    assert recordings[0].file == root.parents[1] / "audio/visit 01.flac"
    assert (recordings[0].columns, notes) == ({"sex": "male"}, [])


def test_without_segments_files_are_whole_and_unknown_speakers_are_noted(listed, root):
    (root / "segments").unlink()
    write(root / "utt2spk", *(f"visit0{n} visit0{n}" for n in range(1, 7)))
    write(root / "moods", *(f"visit0{n} mood {n % 2}" for n in range(1, 8)))
    recordings, _, (unknown, extra) = listed(labels="moods")
    assert {(r.label, r.spans) for r in recordings} == {("mood 0", ()), ("mood 1", ())}
    assert "6 of 6 utterances are their own speaker" in unknown
    assert "1 only in moods" in extra


def test_a_root_that_is_not_certain_must_be_named(listed, root, tmp_path, monkeypatch):
    shutil.copytree(root.parents[1] / "audio", tmp_path / "other/audio")
    monkeypatch.chdir(tmp_path / "other")
    with pytest.raises(InputError, match=r"wav\.scp, line 1: .* or .*corpus\.root"):
        listed()
    assert listed(root=".").recordings[0].file == tmp_path / "other/audio/visit 01.flac"


def test_labels_of_another_name_must_be_named(listed, root):
    (root / "utt2label").rename(root / "text")
    with pytest.raises(InputError, match=r"corpus\.labels"):
        listed()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("wav.scp", "audio/visit 02.flac", "flac -cd 02.flac |", "line 2: commands are never run"),
        ("wav.scp", "visit02", "visit01", "line 2: visit01 is already listed"),
        ("wav.scp", "visit02", "visit2", "segments, line 5: wav.scp has no visit02"),
        ("segments", "0.4 0.80", "0.8 0.4", "line 2: the end, 0.4, is not after"),
        ("segments", "0.4 0.80", "0.4 -10", "line 2: '-10' is no time"),
        ("segments", "0.4 0.80", "0.4 0.8 1", "line 2: not the four fields"),
        ("segments", "visit02 0 0.4", "visit01 0 -1", "line 5 .*overlap"),
        ("utt2spk", "01-1 01", "01-9 01", "utt2spk, line 2: segments has no 01-9"),
        ("utt2label", "01-1\ttense\n", "", "line 2: utt2label has no 01-1"),
        ("utt2label", "\tcalm", "", "line 1: nothing follows 01-0"),
    ],
)
def test_a_problem_is_named_with_its_line(listed, edit, name, old, new, message):
    edit(name, old, new)
    with pytest.raises(InputError, match=message):
        listed()
