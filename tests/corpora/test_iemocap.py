from collections import Counter

import pytest

from voicevote.errors import InputError

FORMAT = "iemocap"
EVALUATION = "Session1/dialog/EmoEvaluation/Ses01F_impro05a.txt"


def test_the_speaker_is_who_speaks_and_the_fold_their_session(listed, root):
    recordings, folds, notes = listed()
    assert folds == {f"Ses0{n}{sex}": f"Session{n}" for n in range(1, 6) for sex in "FM"}
    assert Counter(r.label for r in recordings) == {"ang": 10, "hap": 15, "neu": 10, "sad": 10}
    (excited,) = (r for r in recordings if r.utterance == "Ses05M_script01_1b_F004")
    assert (excited.speaker, excited.label) == ("Ses05F", "hap")
    assert excited.columns == {"sex": "female", "session": "Session5", "acting": "scripted"}
    assert notes == ["Recordings left out: 5 labelled 'fru'; 5 labelled 'xxx'."]
    assert listed(root.parent).recordings == recordings


@pytest.mark.parametrize(
    ("relabel", "counts"),
    [
        ({"hap": "happy"}, {"happy": 15}),
        ({"exc": "exc"}, {"hap": 10, "exc": 5}),
        ({"exc": None, "fru": "fru"}, {"hap": 10, "fru": 5}),
    ],
)
def test_relabel_can_change_the_usual_classes(listed, relabel, counts):
    found = Counter(r.label for r in listed(relabel=relabel).recordings)
    assert found == {"ang": 10, "neu": 10, "sad": 10, **counts}


def test_audio_that_has_no_label_line_is_counted(listed, root):
    (root / EVALUATION).unlink()
    assert "5 that EmoEvaluation does not list" in listed().notes[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("\tang", "\tangry", "line 3: not like"), ("F000", "F099", "line 3: there is no file")],
)
def test_a_problem_is_named_with_its_line(listed, edit, old, new, message):
    edit(EVALUATION, old, new)
    with pytest.raises(InputError, match=f"Ses01F_impro05a.txt, {message}"):
        listed()
