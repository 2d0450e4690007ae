"""Away from the clone: from a wheel, and as a module of another workflow."""

import os
import subprocess
import sys
import zipfile

import pandas as pd
import yaml

from support import ROOT, Run, listing, write_manifest


def test_a_wheel_goes_from_a_corpus_to_a_model_and_its_predictions(corpus, small_whisper, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def voicevote(*arguments):
        process = subprocess.run(
            [sys.executable, "-c", "from voicevote.commands import main; main()", *arguments],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
            text=True,
            capture_output=True,
        )
        assert process.returncode == 0, process.stderr
        return process.stdout + process.stderr

    # The model of the speakers outside fold 0 must give what fold 0 gave.
    rows = listing(corpus)[::2]
    write_manifest(corpus, rows)
    voicevote("init", "corpus/list.csv")
    settings = yaml.safe_load((tmp_path / "list.yaml").read_text())
    settings |= {"features": {"model": str(small_whisper)}, "check": {"excerpts": 0}}
    (tmp_path / "list.yaml").write_text(yaml.safe_dump(settings))
    assert "auto: by validation" in voicevote("run", "list.yaml", "--cores", "2")
    assert (tmp_path / "results/list/report.html").exists()
    expected = pd.read_parquet(tmp_path / "results/list/predictions.parquet")
    expected = expected.query("converter == 'auto' and fold == '0'")

    write_manifest(corpus, [row for row in rows if row["fold"]])
    output = voicevote("run", "list.yaml", "model", "--cores", "2", "--verbose")
    assert "16 recordings of 4 speakers" in " ".join(output.split())
    assert "site/voicevote/_home" in output
    assert "warp: encoded 0 recordings" in output
    voicevote("predict", "results/list/model", *expected.file, "--output", "out.csv")
    columns = ["file", "predicted", *expected.filter(regex="^p_")]
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "out.csv")[columns],
        expected[columns].reset_index(drop=True),
        atol=1e-4,
    )


def test_as_a_module_with_renamed_rules_and_its_own_results(corpus, small_whisper, tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"""
module voicevote:
    snakefile: {str(ROOT / "Snakefile")!r}
    config: config["speech"]
    pathvars: results="speech"

use rule * from voicevote as voicevote_*

rule mine:
    default_target: True
    input: "speech/corpus/tables/summary.csv", "speech/corpus/model"
    output: "mine.csv"
    shell: "cp {{input[0]}} {{output}}"
"""
    )
    speech = {
        "corpus": {"format": "folders", "path": "corpus"},
        "features": {"model": str(small_whisper)},
        "converters": ["none"],
    }
    Run(tmp_path, {"speech": speech}, root=tmp_path)
    assert set(pd.read_csv(tmp_path / "mine.csv").converter) == {"auto", "none"}
    assert (tmp_path / "speech/corpus/model/model.json").exists()
    assert not (tmp_path / "results").exists()

    speech |= {"converters": ["warp", "knnvc"], "report": {"audio": 1}, "hours_per_job": 0.01}
    planned = Run(tmp_path, {"speech": speech}, "-n", "--", "voicevote_all", root=tmp_path)
    assert planned.jobs["voicevote_convert_shard"]
    assert "results/" not in planned.output


def test_help_imports_nothing_heavy():
    code = "import sys, voicevote.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "torch", "snakemake", "jsonschema"} & set(loaded)
