import re
from pathlib import Path

import pytest
import yaml

import miniatures
from support import listing, write_manifest
from voicevote import config
from voicevote.commands import main
from voicevote.study import Study


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def init(*arguments):
        main(["init", *map(str, arguments), "-o", "my.yaml"])
        settings = yaml.safe_load(Path("my.yaml").read_text())
        assert Study(settings, "results").jobs
        return settings

    return init


def test_folders_and_every_commented_setting(init, corpus):
    assert init(corpus.rename(corpus.with_name("no: #007")))["corpus"]["format"] == "folders"
    text = Path("my.yaml").read_text()
    assert "48 recordings of 6 speakers, in 4 labels" in text
    opened = yaml.safe_load(re.sub(r"(?m)^( *)# (?= *[a-z]+:)", r"\1", text))
    assert {"split", "targets", "classifier", "metric", "seed"} < opened.keys()
    del opened["split"], opened["corpus"]["relabel"]
    assert config.resolve(opened) == config.resolve(yaml.safe_load(text))


@pytest.mark.parametrize("layout", ["iemocap", "adress", "als_tdi"])
def test_a_named_corpus_is_recognised(init, tmp_path, layout):
    getattr(miniatures, layout)(tmp_path / "data")
    assert init("data")["corpus"]["format"] == layout.replace("_", "-")


@pytest.mark.parametrize("disjoint", [True, False])
def test_a_manifests_folds_are_used_if_they_keep_speakers_apart(init, corpus, disjoint):
    rows = [row if disjoint else {**row, "fold": n % 2} for n, row in enumerate(listing(corpus))]
    write_manifest(corpus, rows)
    assert init(corpus / "list.csv").get("split") == ({"column": "fold"} if disjoint else None)


def test_other_column_names_are_asked_for_and_an_old_config_is_kept(init, corpus):
    write_manifest(corpus, [{"Emotion": row.pop("label"), **row} for row in listing(corpus)])
    with pytest.raises(SystemExit, match=r"no column 'label'.*--label-column"):
        init(corpus / "list.csv")
    assert (
        init(corpus / "list.csv", "--label-column", "emotion")["corpus"]["columns"]["label"]
        == "emotion"
    )
    with pytest.raises(SystemExit, match=r"my\.yaml exists"):
        init(corpus)
    assert "emotion" in Path("my.yaml").read_text()
