"""For a change to each section of the config, exactly which stages run again."""

import shutil

import pytest
import yaml

from project import Project
from support import listing, write_manifest
from voicevote.corpora import demo
from voicevote.home import SCHEMA
from voicevote.study import Study

REPORT = {"report"}
TABLES = {"tables", *REPORT}
VOTE = {"vote", *TABLES}
TRAIN = {"train", *VOTE}
FEATURES = {"features", "probes", *TRAIN}
CONVERT = {"convert", "check", *FEATURES}
MANIFEST = {"manifest", *CONVERT}
EVERYTHING = {"encoder", "listener", "checkpoints", *MANIFEST}

# The report shows the whole config, and so follows even a section that the study does not use.
CHANGES = {
    "name": ("renamed", EVERYTHING),
    "experiments": ([{"name": "study"}], {"overview"}),
    "corpus": ({"relabel": {"weary": "tense"}}, MANIFEST),
    "test_corpus": ({"format": "csv", "path": "other/list.csv", "prefix": "other-"}, MANIFEST),
    "split": ({"folds": 2}, MANIFEST),
    "labels": ({"positive": "tense"}, TABLES),
    "confounds": ([], TABLES),
    "features": ({"layers": [1]}, {"encoder", "listener", "check", *FEATURES}),
    "converters": (["world", "warp", "pitch"], CONVERT),
    "targets": (3, CONVERT),
    "checkpoints": ({"folder": "elsewhere"}, {"checkpoints", *REPORT}),
    "conversion": ({"device": "cpu"}, REPORT),
    "warp": ({"factors": [0.9, 1.1]}, CONVERT),
    "knnvc": ({"neighbours": 2}, REPORT),
    "triaan": ({"input": "mel"}, REPORT),
    "diffvc": ({"steps": 2}, REPORT),
    "check": ({"excerpts": 3}, {"check", *TABLES}),
    "classifier": ({"kind": "svm"}, TRAIN),
    "finetune": ({"epochs": 2}, REPORT),
    "model": ({"converter": "warp"}, REPORT),
    "report": ({"audio": 1}, REPORT),
    "disentanglement": ({"steps": 2}, set()),
    "lsgmm": ({"steps": 2}, set()),
    "metric": ("accuracy", VOTE),
    "seed": (1, MANIFEST),
    "hours_per_job": (10, REPORT),
    "pathvars": ({"results": "results"}, REPORT),
}


@pytest.fixture
def project(tmp_path, small_whisper, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo.synthesise(tmp_path / "other", speakers=2, takes=1, seed=1)
    write_manifest(tmp_path / "other", listing(tmp_path / "other"))
    settings = {"converters": ["world", "warp"], "warp": {"factors": [0.9]}}
    return Project(tmp_path, small_whisper, **settings, check={"excerpts": 2, "transcripts": 0})


def changed(settings, section):
    value, _ = CHANGES[section]
    if isinstance(value, dict) and section != "split":
        value = settings.get(section, {}) | value
    besides = {"experiments": {"name": "all"}, "test_corpus": {"split": {}}}
    return settings | {section: value} | besides.get(section, {})


def test_every_section_has_a_change():
    assert set(CHANGES) == set(yaml.safe_load(SCHEMA.read_text())["properties"])


def test_each_change_gives_just_its_stages_new_descriptions(project):
    before = set(Study(project.settings, "results").jobs)
    for section, (_, stages) in CHANGES.items():
        new = set(Study(changed(project.settings, section), "results").jobs) - before
        assert {job.split("/")[-2].partition("-")[0] for job in new} == stages, section


@pytest.mark.stress
def test_each_change_runs_just_its_stages_and_gives_what_a_fresh_run_does(project, tmp_path):
    first = project.settings
    project.run("--", "all")
    for kept in ("results", ".snakemake"):
        shutil.copytree(kept, f"saved/{kept}")
    for section, (_, stages) in CHANGES.items():
        project.settings = changed(first, section)
        assert project.run("--", "all").stages == stages, section
        if section == "experiments":
            project.settings = first
        (tmp_path / section).mkdir(exist_ok=True)
        project.assert_as_from_scratch(tmp_path / section)
        for kept in ("results", ".snakemake"):
            shutil.rmtree(kept)
            shutil.copytree(f"saved/{kept}", kept)
