"""Shards, and what jobs ask of a cluster."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from support import listing, run_stages, write_manifest
from voicevote import config, features, precisions, provenance
from voicevote.cluster import Site
from voicevote.corpora import demo
from voicevote.digests import digest
from voicevote.errors import InputError
from voicevote.networks import hardware
from voicevote.shards import Shard
from voicevote.study import Study
from voicevote.workload import Needs, Size, Workload

DEMO = {"corpus": {"format": "demo"}}
RAVDESS = Size(1_440, 5_329, 6, 6)
LARGE = Size(100_000, 400_000, 30, 5)
STAGES = ("measure", "convert", "features", "train")


def workload(size, tmp_path, **settings):
    return Workload(config.resolve(DEMO | settings), size, tmp_path / "encoder.json")


@given(st.integers(1, 200), st.integers(0, 50))
def test_shards_take_every_recording_and_every_fit_once(count, length):
    shards = [Shard(number, count) for number in range(count)]
    for content in ("0" * 32, "f" * 32, digest(length)):
        assert sum(shard.owns(content) for shard in shards) == 1
    assert [item for shard in shards for item in shard.share(range(length))] == [*range(length)]


def test_a_small_corpus_has_no_shards_and_a_large_one_many(tmp_path):
    small, large = workload(RAVDESS, tmp_path), workload(LARGE, tmp_path, targets=15)
    assert not any(small.shards(stage, name) for stage in STAGES for name in ("warp", "knnvc"))
    assert [large.shards(stage, "knnvc") for stage in STAGES] == [6, 106, 106, 5]
    assert [large.shards(stage, "none") for stage in STAGES] == [0, 0, 6, 5]
    assert large.shards("finetune", "knnvc") == 5 * 16


def test_only_jobs_that_run_a_network_ask_for_a_gpu(tmp_path):
    large = workload(LARGE, tmp_path)
    shards = {
        (stage, name)
        for stage in (*STAGES, "finetune")
        for name in ("world", "knnvc")
        if large.needs(stage, name, shard=True).gpu
    }
    assert shards - {("convert", "knnvc")} == {
        (stage, name) for stage in ("features", "finetune") for name in ("world", "knnvc")
    }
    assert ("convert", "knnvc") in shards
    assert not large.needs("features", "knnvc").gpu  # its shards have done the work
    assert workload(RAVDESS, tmp_path).needs("features", "none").gpu
    assert not workload(RAVDESS, tmp_path, features={"device": "cpu"}).needs("check").gpu


def test_needs_grow_with_the_corpus_and_the_encoder(tmp_path):
    small, large = (workload(size, tmp_path, hours_per_job=1e6) for size in (RAVDESS, LARGE))
    for stage, name in [("manifest", ""), ("tables", ""), *((s, "world") for s in STAGES[1:])]:
        assert all(np.less(small.needs(stage, name)[:2], large.needs(stage, name)[:2]))
    before = small.needs("train", "warp").megabytes
    described = {"family": "whisper", "dimensions": 20_000, "weights": 1}
    provenance.write_json(tmp_path / "encoder.json", described)
    assert small.needs("train", "warp").megabytes > before


def test_the_sizes_that_are_planned_with_are_those_found(corpus, small_whisper, tmp_path):
    settings = {"features": {"model": str(small_whisper)}, "converters": ["none"]}
    settings |= write_manifest(corpus, listing(corpus))
    run_stages(tmp_path / "run", **settings)
    vectors = features.load(tmp_path / "run/none-features", tmp_path / "run/store")["original"]
    assert provenance.read_json(tmp_path / "run/encoder")["dimensions"] == vectors.shape[1]

    seconds = pd.read_parquet(tmp_path / "run/manifest").seconds.sum()
    (plan,) = Study(settings, "results").plans.values()
    assert seconds / 2 < plan.workload.size.seconds < seconds * 2
    (plan,) = Study({"corpus": {"format": "demo", "speakers": 6, "takes": 2}}, "").plans.values()
    assert plan.workload.size[:2] == (len(vectors), len(vectors) * demo.SECONDS)


def test_jobs_wait_for_those_that_make_the_same_rows():
    study = Study(
        {
            **DEMO,
            "converters": ["none", "warp", "warp-subspace", "world"],
            "experiments": [
                {"name": "a"},
                {"name": "svm", "classifier": {"kind": "svm"}},
                {"name": "tiny", "features": {"model": "openai/whisper-tiny"}},
            ],
        },
        "results",
    )
    assert not study.leaders("features", "a", "none") + study.leaders("features", "a", "world")
    assert study.leaders("features", "a", "warp") == [("a", "none")]
    assert study.leaders("convert", "a", "warp-subspace") == [("a", "warp")]
    assert study.leaders("features", "svm", "world") == [("a", "world")]
    assert study.leaders("convert", "tiny", "world") == [("a", "world")]
    assert not study.leaders("features", "tiny", "world")
    assert study.leaders("convert", "a/final", "warp") == [("a", "warp")]


def test_a_fine_tuned_model_describes_no_job_that_it_would_leave_unfinished():
    study = Study({**DEMO, "classifier": {"kind": "finetune"}}, "results")
    assert not [name for name in study.finals["demo"].jobs if name.startswith("features")]


def test_the_first_node_settles_the_precision_for_the_others(tmp_path, monkeypatch):
    def on(dtype, model="a", precision="auto"):
        monkeypatch.setattr(hardware, "choose", lambda *_: (None, dtype))
        return precisions.settle("auto", precision, tmp_path, model)

    assert [on(torch.bfloat16), on(torch.float32)] == ["bfloat16"] * 2
    assert on(torch.float32, model="b") == on(torch.bfloat16, precision="float32") == "float32"


def test_of_two_nodes_that_start_together_one_settles_the_precision(tmp_path, monkeypatch):
    def overtaken(*_):
        monkeypatch.setattr(hardware, "choose", lambda *_: (None, torch.bfloat16))
        precisions.settle("auto", "auto", tmp_path, "a")
        return None, torch.float32

    monkeypatch.setattr(hardware, "choose", overtaken)
    assert precisions.settle("auto", "auto", tmp_path, "a") == "bfloat16"


@pytest.fixture
def site(tmp_path, monkeypatch):
    def read(text):
        (tmp_path / "slurm/site.yaml").write_text(text)
        return Site()

    monkeypatch.chdir(tmp_path)
    (tmp_path / "slurm").mkdir()
    return read


def test_a_retry_asks_for_more_within_the_sites_limits(site):
    ours = site("cpu: {slurm_account: 0123, runtime: 100}\ngpu: {slurm_partition: 100, qos: }")
    asked = [ours.resources(Needs(1000, 3000), 4, attempt) for attempt in (1, 2, 3)]
    assert [(job["mem_mb"], job["runtime"]) for job in asked] == [
        (1000, 40),
        (2000, 80),
        (4000, 100),
    ]
    assert (asked[0]["slurm_account"], asked[0]["gpu"]) == ("0123", 0)
    assert ours.resources(Needs(1000, 0, gpu=True), 4, 1) == {
        **{"slurm_partition": "100", "runtime": 15, "mem_mb": 1000, "gpu": 1}
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gpu: {partition: a}", "gpu.partition is not known; choose from slurm_partition"),
        ("cpu: {gpu_model: a}", "cpu.gpu_model is not known"),
        ("cpu: {runtime: 2h}", "must be a whole number"),
        ("cpu: {runtime: 24:00:00}", "must be a whole number"),
        ("gpus: {}", "gpus is not cpu or gpu"),
        ("cpu: short", "must have the sections"),
    ],
)
def test_a_mistake_in_the_sites_file_is_named(site, text, message):
    with pytest.raises(InputError, match=message):
        site(text)
