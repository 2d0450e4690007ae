import pytest

from voicevote.errors import InputError

FORMAT = "cremad"


def test_the_wavs_are_read_with_their_actors_sex_and_age(listed, root):
    recordings, folds, (note,) = listed()
    assert (len(recordings), set(folds.values())) == (36, set("12345"))
    (misnamed,) = (r for r in recordings if r.utterance == "1040_ITH_SAD_XX")
    assert (misnamed.speaker, misnamed.label) == ("1040", "sad")
    assert (misnamed.columns["sex"], misnamed.columns["age"]) == ("male", "41")
    assert "1076_MTI_SAD_XX is known to have no sound" in note
    assert listed(root / "AudioWAV").recordings == listed(root.parent).recordings == recordings


def test_the_demographics_may_be_missing(listed, root):
    (root / "VideoDemographics.csv").unlink()
    assert "Sex and age are missing" in listed().notes[0]


def test_a_clone_without_git_lfs_is_explained(listed, root):
    for file in root.glob("AudioWAV/*"):
        file.write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\n")
    with pytest.raises(InputError, match=r"36 of its files.*git lfs pull"):
        listed()
