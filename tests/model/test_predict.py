import numpy as np
import pandas as pd
import pytest
import soundfile
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import voicevote
from support import vowel, write_wave
from voicevote.commands import main
from voicevote.errors import InputError
from voicevote.model import predictor


@pytest.fixture(scope="module")
def model(models):
    return voicevote.load(models["warp"])


@pytest.fixture(scope="module")
def enrolled(models):
    return voicevote.load(models["world"])


def p(table):
    return table.filter(regex="^p_").to_numpy()


def test_files_folders_and_manifests_give_the_same(model, corpus):
    files = sorted(corpus.glob("tense/*/*"))
    by_file = model.predict(files)
    assert list(by_file) == [
        *("file", "predicted", "p_=1+1", "p_lively", "p_neutral", "p_tense", "agreement", "error")
    ]
    np.testing.assert_allclose(p(by_file).sum(axis=1), 1)
    pd.testing.assert_frame_equal(model.predict(corpus / "tense"), by_file)

    names = [str(file.relative_to(corpus)).replace("/", "\\") for file in files]
    lines = ["My study", "", "Note; Path", *(f"x; {name}" for name in names)]
    (corpus / "list.CSV").write_text("\n".join(lines), encoding="utf-8-sig")
    listed = model.predict(corpus / "list.CSV", columns={"file": "path"})
    assert list(listed.file) == names
    np.testing.assert_array_equal(p(listed), p(by_file))


@settings(max_examples=8)
@given(st.lists(st.integers(0, 11), min_size=1, max_size=5))
def test_a_result_does_not_depend_on_what_else_is_asked(model, synthesised, picked):
    files = sorted(synthesised.glob("tense/*/*"))
    together = model.predict([files[n] for n in picked])
    np.testing.assert_allclose(p(together)[-1:], p(model.predict(files[picked[-1]])), atol=1e-5)


def test_a_segment_is_the_same_as_that_part_in_a_file(model, tmp_path):
    wave = np.concatenate([vowel(120), vowel(200, [400, 2000])])
    write_wave(tmp_path / "long.wav", wave)
    write_wave(tmp_path / "part.wav", wave[16000:])
    (tmp_path / "list.csv").write_text("file,start,end\nlong.wav,1,2\npart.wav,,\nlong.wav,2,1\n")
    found = model.predict(tmp_path / "list.csv")
    np.testing.assert_array_equal(*p(found)[:2])
    assert found.end[0] == 2
    assert "list.csv, line 4: the end" in found.error[2]


def test_what_cannot_be_used_gets_its_own_row(model, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(predictor, "BATCH", 2)
    good = corpus / "tense/s01/take1.flac"
    (tmp_path / "text.wav").write_text("not audio")
    (tmp_path / "cut.flac").write_bytes(good.read_bytes()[:2000])
    (tmp_path / "nothing").mkdir()
    write_wave(tmp_path / "silent.wav", np.zeros(9000))
    soundfile.write(tmp_path / "nan.wav", np.full(900, np.nan), 16000, "FLOAT")
    write_wave(tmp_path / "short.wav", vowel(seconds=0.001))
    reasons = {
        "text.wav": "not readable",
        "absent.wav": "No such file",
        "cut.flac": "not readable",
        "nothing": "holds no recordings",
        "silent.wav": "digital silence",
        "nan.wav": "not finite",
    }
    threads = torch.get_num_threads()
    found = model.predict([good, *(tmp_path / name for name in reasons), tmp_path / "short.wav"])
    assert torch.get_num_threads() == threads
    assert found.predicted.notna().tolist() == [True, *[False] * 6, True]
    assert np.isnan(p(found)[1:-1]).all()
    for error, reason in zip(found.error[1:-1], reasons.values(), strict=True):
        assert reason in error
    assert model.predict([]).empty


def test_an_enrolled_model_asks_for_speakers_and_keeps_them_apart(enrolled, corpus):
    first, second = (sorted(corpus.glob(f"*/{speaker}/take1.*")) for speaker in ("s01", "s02"))
    with pytest.raises(InputError, match="needs speaker ids"):
        enrolled.predict(first)
    with pytest.raises(InputError, match="spelt in different ways"):
        enrolled.predict(first[:2], ["Anna", "anna"])
    with pytest.raises(InputError, match="4 inputs, but 1 speaker ids"):
        enrolled.predict(first, ["a"])
    mixed = [file for pair in zip(first, second, strict=True) for file in pair]
    both = enrolled.predict([*mixed, first[0]], [*["007", "7"] * 4, None])
    np.testing.assert_allclose(p(both)[:8:2], p(enrolled.predict(first, "x")), atol=1e-5)
    assert both.error[8] == "no speaker id"


def test_a_result_for_each_speaker(model, corpus):
    folders = [corpus / "tense/s01", corpus / "absent.wav", corpus / "lively/s02"]
    found = model.predict(folders, ["a", "a", "b"], per_speaker=True)
    assert list(found.speaker) == ["a", "a", "b"]
    assert found.recordings.fillna(0).tolist() == [2, 0, 2]
    alone = model.predict(corpus / "lively/s02/take1.flac", "b", per_speaker=True)
    np.testing.assert_allclose(p(alone), p(model.predict(corpus / "lively/s02/take1.flac")))
    with pytest.raises(InputError, match="needs speaker ids"):
        model.predict(folders, per_speaker=True)


def test_the_command_writes_a_csv_that_is_safe_to_open(models, corpus, monkeypatch, capsys):
    monkeypatch.chdir(corpus)
    (corpus / "weary/s01/take1.flac").rename("=x.flac")
    main(["predict", str(models["warp"]), "=x.flac", "weary", "absent.wav", "-o", "new/out.csv"])
    table = pd.read_csv("new/out.csv")
    assert len(table) == 13
    assert table.file[0] == "'=x.flac"
    assert "'=1+1" in set(table.predicted)
    assert "1 could not be classified" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list.csv", "-o", "list.csv"], "one of the inputs"),
        (["-o", "tense/s01/take1.flac", "tense/s01/take2.flac"], "ends in .csv"),
        (["absent.wav"], "No recording could be classified"),
        (["list.csv", "--file-column", "wav"], "has no column 'wav'"),
    ],
)
def test_the_command_fails_clearly_and_loses_nothing(
    models, corpus, monkeypatch, arguments, message
):
    monkeypatch.chdir(corpus)
    (corpus / "list.csv").write_text("file\ntense/s01/take1.flac\n")
    before = {file: file.read_bytes() for file in corpus.rglob("*.*")}
    with pytest.raises(SystemExit, match=message):
        main(["predict", str(models["warp"]), *arguments])
    assert {file: file.read_bytes() for file in corpus.rglob("*.*")} == before
