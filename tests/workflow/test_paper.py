"""config/paper.yaml, on miniatures of its three corpora."""

import re
import zipfile

import pandas as pd
import pytest
import yaml

import miniatures
from small_models import small_wav2vec2
from support import ROOT, Run
from voicevote.publication import FORMATS, TABLES


@pytest.fixture
def paper():
    return yaml.safe_load((ROOT / "config/paper.yaml").read_text())


def test_one_corpus_at_full_settings_plans_ten_conversions_for_each_converter(paper, tmp_path):
    paper["experiments"][0]["corpus"]["path"] = str(miniatures.iemocap(tmp_path))
    run = Run(tmp_path, paper, "--dry-run")
    planned = re.findall(r"^  (\w+): (\d+) conversions .* 5 folds of 8 targets", run.output, re.M)
    assert planned == [("knnvc", "10"), ("triaan", "10"), ("diffvc", "10")]
    assert [run.jobs[rule] for rule in ("convert", "finetune", "train", "overview")] == [5, 5, 0, 1]
    assert run.jobs["features"] == 5  # frozen ones, for the report
    assert "Skipped the experiment adress" in run.output


@pytest.mark.stress
def test_all_three_run_through_with_small_models(paper, tmp_path, small_whisper, stand_ins):
    """To save minutes, each corpus has one converter beside `none`, with two targets."""
    iemocap, adress, als = paper["experiments"]
    for entry, make in zip(
        paper["experiments"],
        (miniatures.iemocap, miniatures.adress, miniatures.als_tdi),
        strict=True,
    ):
        entry["corpus"]["path"] = str(make(tmp_path))
    iemocap["features"]["model"] = str(small_wav2vec2(tmp_path / "wav2vec2"))
    iemocap |= {"targets": 2, "finetune": {"epochs": 1}}
    adress["converters"] = ["none", "knnvc"]
    als["converters"] = iemocap["converters"] = ["none", "pitch"]
    stand_ins.files("knnvc")
    paper["features"]["model"] = str(small_whisper)
    paper |= {"targets": 2, "checkpoints": stand_ins.section(), "check": {"excerpts": 0}}
    run = Run(tmp_path, paper)
    results = tmp_path / "results"

    overview = pd.read_csv(results / "paper/tables/overview.csv")
    auto = overview[overview.converter == "auto"]
    assert auto.selected.between(0, 1).tolist() == [True] * 3
    ours = overview[overview.source == "measured"].drop(auto.index)
    assert ours[["experiment", "converter", "metric"]].to_numpy().tolist() == [
        ["iemocap", "none", "accuracy"],
        ["iemocap", "pitch", "accuracy"],
        ["adress", "none", "person_macro_f1"],
        ["adress", "knnvc", "person_macro_f1"],
        ["als-tdi", "none", "macro_f1"],
        ["als-tdi", "pitch", "macro_f1"],
    ]
    assert ours.soft_vote.between(0, 1).all()
    assert list(overview.soft_vote[overview.source == "quoted"])[2:4] == [0.706, 0.833]
    assert all((results / f"paper/tables/{t}.{f}").stat().st_size for t in TABLES for f in FORMATS)
    assert "knnvc (quoted)" in run.output
    links = re.findall(r'href="([^#"]+)"', (results / "paper/report.html").read_text())
    assert len(links) == 3
    assert all("Did conversion help?" in (results / "paper" / link).read_text() for link in links)

    Run(tmp_path, paper, "--report", "all.zip")
    names = [name.rsplit("/")[-1] for name in zipfile.ZipFile(tmp_path / "all.zip").namelist()]
    assert (names.count("targets.pdf"), names.count("overview.csv")) == (3, 4)
    assert "Nothing to be done" in Run(tmp_path, paper).output
