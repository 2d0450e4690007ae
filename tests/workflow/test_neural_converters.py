"""From checkpoint files with stand-in weights to summary.csv."""

import json
import os
import re

import pandas as pd
import pytest
import torch

from support import Run, vowel, write_manifest, write_wave
from voicevote.digests import file_digest
from voicevote.plan import Plan

NEURAL = ["knnvc", "triaan", "diffvc"]


@pytest.fixture
def settings(tmp_path, stand_ins, server, small_whisper):
    """The checkpoints are on a loopback mirror. Target a has a single recording."""
    labels = {"a": "x", "b": "xy", "c": "y", "d": "xy", "e": "y"}
    rows = [
        {"file": f"{s}{label}.wav", "speaker": s, "label": label, "fold": fold}
        for s, fold in zip(labels, ["train"] * 3 + ["test"] * 2, strict=True)
        for label in labels[s]
    ]
    for index, row in enumerate(rows):
        write_wave(tmp_path / row["file"], vowel(100 + 15 * index, seconds=0.35))
    for name in NEURAL:
        stand_ins.files(name)
        (tmp_path / "served" / name).symlink_to(stand_ins.folder / name)
    return {
        **write_manifest(tmp_path, rows),
        "name": "study",
        "features": {"model": str(small_whisper)},
        "converters": NEURAL,
        "targets": ["a", "b"],
        "diffvc": {"steps": 1},
        "checkpoints": {**stand_ins.section(), "folder": "my weights", "mirror": server},
    }


@pytest.mark.stress
def test_each_converter_runs_from_its_checkpoints_to_the_summary(settings, tmp_path):
    assert set(Run(tmp_path, settings, "--", "fetch").jobs) == {
        *("describe", "checkpoints", "encoder", "listener", "fetch")
    }
    for link in (tmp_path / "served").iterdir():
        link.unlink()
    run = Run(tmp_path, settings)
    results = tmp_path / "results/study"

    summary = pd.read_csv(results / "tables/summary.csv")
    assert list(summary.converter.unique()) == ["auto", *NEURAL]
    assert summary.value.between(0, 1).all()
    assert set(summary.voices) == {0, 2}
    assert (
        pd.read_parquet(results / "predictions.parquet").filter(regex="^p_").notna().all(axis=None)
    )

    check = pd.read_csv(results / "tables/conversion.csv")
    outputs = check.set_index(["converter", "voice"]).outputs.to_dict()
    assert outputs.pop(("knnvc", "a")) == 6  # a's own recording has no others to be made of
    assert list(outputs.values()) == [7] * 5
    assert not check.not_finite.any()
    assert "Conversion check" in run.output

    recorded = json.loads((results / "checkpoints.json").read_text())["converters"]
    files = [file for roles in recorded.values() for file in roles.values()]
    assert len(files) == 10
    assert all(file["sha256"] == file_digest(tmp_path / file["path"]) for file in files)

    assert "Nothing to be done" in Run(tmp_path, settings).output
    vocoder = tmp_path / "my weights/triaan/vocoder.pkl"
    vocoder.write_bytes(vocoder.read_bytes()[:1000])
    os.utime(vocoder, (0, 0))
    failed = Run(tmp_path, settings, succeeds=False)
    assert "convert" not in failed.jobs
    assert "Traceback" not in failed.output
    assert "triaan/vocoder.pkl: the file is cut short" in failed.output[-800:]


@pytest.mark.stress
def test_another_checkpoint_redoes_its_converter_alone_and_so_do_shards(settings, tmp_path):
    settings |= {"converters": ["none", "triaan"], "check": {"excerpts": 0}}
    Run(tmp_path, settings)
    file = tmp_path / "my weights/triaan/model-cpc-split.pth"
    state = torch.load(file, weights_only=True)
    next(iter(state["state_dict"].values())).add_(0.01)
    torch.save(state, file)
    os.utime(file, (0, 0))
    run = Run(tmp_path, settings)
    later = {"vote", "tables", "probes", "report"}
    assert run.stages == {"checkpoints", "convert", "features", "train", *later}
    assert run.jobs["convert"] == run.jobs["features"] == run.jobs["train"] == 1
    assert run.work == {"converted": 14, "encoded": 14, "trained": 3}

    scratch = {**settings, "pathvars": {"results": "scratch"}, "hours_per_job": 0.001}
    assert Run(tmp_path, scratch).jobs["convert_shard"] == 2
    found, expected = (
        tmp_path / f"{home}/study/predictions.parquet" for home in ("results", "scratch")
    )
    pd.testing.assert_frame_equal(pd.read_parquet(found), pd.read_parquet(expected), atol=1e-4)


@pytest.mark.parametrize(("device", "gpus"), [("auto", 3), ("cpu", 0)])
def test_of_the_conversions_only_neural_ones_ask_for_a_gpu(settings, tmp_path, device, gpus):
    settings |= {"converters": ["world", *NEURAL], "conversion": {"device": device}}
    settings["features"]["device"] = "cpu"
    output = Run(tmp_path, settings, "--dry-run").output
    assert len(re.findall(r"resources:.*\bgpu=1", output)) == gpus
    assert not (tmp_path / "my weights").exists()


def test_the_checkpoints_are_recorded_anew_when_the_project_moves(settings, tmp_path, monkeypatch):
    jobs = set()
    for folder in (tmp_path, tmp_path / "served"):
        monkeypatch.chdir(folder)
        jobs.add(Plan(settings, "results").jobs["checkpoints"])
    assert len(jobs) == 2
