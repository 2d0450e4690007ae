"""What a user meets before and instead of results."""

import subprocess
import sys

import pandas as pd
import pytest

from support import ROOT, Run


def test_a_dry_run_plans_the_whole_demo_and_writes_nothing(tmp_path):
    jobs = Run(tmp_path, {"corpus": {"speakers": 6}}, "--dry-run").jobs
    assert (jobs["corpus"], jobs["convert"], jobs["train"], jobs["tables"]) == (1, 5, 5, 1)
    assert not (tmp_path / "results").exists()


def test_a_users_config_inherits_nothing_from_the_demo(corpus, tmp_path):
    run = Run(tmp_path, {"corpus": {"format": "folders", "path": "corpus"}}, "--dry-run")
    assert run.jobs["convert"] == 2
    assert "results/corpus/features/warp.parquet" in run.output


def test_the_conversion_check_can_be_skipped(tmp_path):
    jobs = Run(tmp_path, {"check": {"excerpts": 0}}, "--dry-run").jobs
    assert jobs["tables"] == 1
    assert not {"check", "listener"} & set(jobs)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classifier": {"knid": "svm"}}, "classifier.knid: unknown setting; did you mean 'kind'?"),
        ({"corpus": {"format": "ravdess", "path": "absent"}}, "absent does not exist"),
        ({"targets": ["s01", "s99"]}, "the corpus has no speaker 's99'"),
        ({"features": {"model": "./absent"}}, "there is no folder"),
    ],
)
def test_a_mistake_stops_the_run_before_any_job(corpus, tmp_path, settings, message):
    run = Run(
        tmp_path, {"corpus": {"format": "folders", "path": "corpus"}, **settings}, succeeds=False
    )
    assert message in run.output
    assert "Traceback" not in run.output
    assert not (tmp_path / "results").exists()


def test_a_bad_recording_stops_the_run_before_heavy_jobs_and_is_named_last(
    corpus, small_whisper, tmp_path
):
    (corpus / "tense/s01/take1.flac").write_text("not audio")
    settings = {
        "corpus": {"format": "folders", "path": "corpus"},
        "features": {"model": str(small_whisper)},
    }
    run = Run(tmp_path, settings, succeeds=False)
    assert "convert" not in run.jobs
    assert "Traceback" not in run.output
    assert "tense/s01/take1.flac is not readable" in run.output[-800:]


def test_a_wrong_layer_stops_the_run_before_any_conversion(corpus, small_whisper, tmp_path):
    settings = {
        "corpus": {"format": "folders", "path": "corpus"},
        "features": {"model": str(small_whisper), "layers": [7]},
    }
    run = Run(tmp_path, settings, succeeds=False)
    assert "convert" not in run.jobs
    assert "has layers 0 to 2" in run.output[-800:]


def test_the_demo_is_called_synthetic_wherever_its_results_go(small_whisper, tmp_path):
    settings = {
        "corpus": {"format": "demo", "speakers": 3, "takes": 1},
        "features": {"model": str(small_whisper)},
        "converters": ["none"],
        "pathvars": {"results": "else where"},
    }
    assert "demo (synthetic speech)" in Run(tmp_path, settings).output
    assert pd.read_csv(tmp_path / "else where/demo/tables/summary.csv").synthetic.all()
    assert pd.read_parquet(tmp_path / "else where/demo/predictions.parquet").synthetic.all()
    assert not (tmp_path / "results").exists()
    assert "Nothing to be done" in Run(tmp_path, settings).output


def test_planning_imports_nothing_heavy():
    code = "import sys, voicevote.study, voicevote.jobs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "workflow", text=True)
    assert not {"numpy", "pandas", "torch", "matplotlib", "huggingface_hub"} & set(loaded.split())


def test_a_section_that_the_config_has_twice_stops_the_run(tmp_path):
    (tmp_path / "my.yaml").write_text("classifier: {kind: svm}\nclassifier: {c: 1}")
    run = Run(tmp_path, {}, "--dry-run", "--configfile", "my.yaml", succeeds=False)
    assert "classifier is set twice, in lines 1 and 2" in run.output
