import subprocess
import sys

import pytest

from miniatures import write
from support import ROOT
from voicevote import config, corpora, listing
from voicevote.errors import InputError


@pytest.fixture
def study(tmp_path):
    def study(name, speakers="ab", labels="01", column="sex", **settings):
        """A manifest in which each speaker has each label. Studies share their files' names."""
        pairs = [(speaker, label) for speaker in speakers for label in labels]
        rows = [f"{n}.wav,{speaker},{label},x" for n, (speaker, label) in enumerate(pairs)]
        path = tmp_path / name / f"{name}.csv"
        write(path, f"file,speaker,label,{column}", *rows)
        for n in range(len(rows)):
            path.with_name(f"{n}.wav").touch()
        corpus = {"format": "csv", "path": str(path), **settings}
        return config.resolve({"corpus": corpus})["corpus"]

    return study


def read(corpus, test_corpus=None, **split):
    return listing.read(corpus, test_corpus, split, 0)


def test_labels_are_merged_swapped_and_left_out_by_keys_of_any_type(study):
    labels = ["0", "1", "2", "3", "true"]
    relabel = {0: "2", "1": "2", 2: "0", 3: None}
    recordings, _, notes = read(study("home", labels=labels, relabel=relabel))
    assert [r.label for r in recordings[:4]] == ["2", "2", "0", "true"]
    assert notes == ["Recordings left out: 2 labelled '3'."]
    recordings, _, _ = read(study("home", labels=["true", "false"], relabel={True: "ill"}))
    assert {r.label for r in recordings} == {"ill", "false"}


def test_relabel_mends_a_second_spelling(study):
    corpus = study("home", labels=["sad", "Sad", "calm"], relabel={"Sad": "sad"})
    assert {r.label for r in read(corpus).recordings} == {"sad", "calm"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"relabel": {7: "x"}}, "there is no label '7', only '0', '1'"),
        ({"relabel": {0: None}}, "(?s)only one label.*left out: 2 labelled '0'"),
        ({"interviewer": "drop"}, "corpus.interviewer is for adress, and not for csv"),
        ({"root": "."}, "corpus.root is for kaldi"),
        ({"format": "folders", "columns": {"label": "sex"}}, "corpus.columns is for csv"),
        ({"format": "als-tdi", "lists": "absent"}, "corpus.lists: .*absent does not exist"),
    ],
)
def test_a_setting_that_cannot_be_met_is_refused(study, settings, message):
    with pytest.raises(InputError, match=message):
        read(study("home", **settings))


def test_a_second_corpus_is_tested_on(study):
    home, away = study("home", labels="012"), study("away", column="corpus", prefix="away-")
    recordings, folds, notes = read(home, away)
    assert folds == {"a": "train", "b": "train", "away-a": "test", "away-b": "test"}
    assert len({r.utterance for r in recordings}) == 10
    assert recordings[0].columns == {"sex": "x", "listed_corpus": "", "corpus": "home"}
    assert recordings[-1].columns == {"sex": "", "listed_corpus": "x", "corpus": "away"}
    assert notes == ["The test corpus has no '2'."]


def test_the_first_corpus_keeps_its_val_and_trains_on_its_test(study, tmp_path):
    for number, part in enumerate(["train", "val", "test"]):
        name = f"Patient_{number}/20190113093000_{number % 2}.wav"
        write(tmp_path / "als" / name)
        write(tmp_path / f"als/{part}.tsv", name)
    write(tmp_path / "als/Patient_0/20190213093000_1.wav")
    write(tmp_path / "als/train.tsv", *(tmp_path / "als/Patient_0").iterdir())
    folds = read(study("home", format="als-tdi", path=str(tmp_path / "als")), study("away")).folds
    assert list(folds.values()) == ["train", "val", "train", "test", "test"]


@pytest.mark.parametrize(
    ("settings", "split", "message"),
    [
        ({"speakers": "Bc"}, {}, r"the speaker 'B' \(1 shared in all\).*test_corpus\.prefix"),
        ({"speakers": "cd", "labels": "02"}, {}, r"no label '2', only .*test_corpus\.relabel"),
        ({"speakers": "cd"}, {"folds": 2}, "split or test_corpus, not both"),
        ({"path": "my-corpus.csv"}, {}, r"^test_corpus\.path: .*my-corpus\.csv does not exist"),
    ],
)
def test_corpora_that_do_not_fit_together_are_refused(study, settings, split, message):
    with pytest.raises(InputError, match=message):
        read(study("home"), study("away", **settings), **split)


def test_listing_imports_nothing_heavy():
    modules = ", ".join(["sys", listing.__name__, *corpora.FORMATS.values()])
    code = f"import {modules}; assert not {{'numpy', 'pandas', 'torch'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "workflow", check=True)


def test_both_corpora_have_their_listings_and_audio_refused_at_once(study, tmp_path):
    home, away = study("home"), study("away", speakers="cd")
    (tmp_path / "home/0.wav").unlink()
    (tmp_path / "away/1.wav").unlink()
    with pytest.raises(InputError) as refusal:
        read(home, away)
    for expected in ("home/0.wav", "Test corpus: line 3", "home/1.wav is empty", "away/0.wav is"):
        assert expected in str(refusal.value)
