"""`voicevote cache`, and what stored files say about themselves."""

import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from safetensors import safe_open

from project import NO_WORK, RECORDINGS, Project
from voicevote.commands import main
from voicevote.pruning import Survey


@pytest.fixture(scope="module")
def project(tmp_path_factory, small_whisper):
    """Two voices of warp, and a converter, were given up. The model uses a voice that is left."""
    settings = {"converters": ["pitch", "warp"], "warp": {"factors": [0.9, 1.1, 1.2]}, "targets": 1}
    project = Project(tmp_path_factory.mktemp("project"), small_whisper, **settings)
    project.run()
    project.run("--", "scores", "model", converters=["warp"], warp={"factors": [0.9]})
    return project


@pytest.fixture
def results(project, tmp_path):
    return shutil.copytree(project.folder / "results", tmp_path / "results")


def rows(results, section):
    return sum(len(pd.read_parquet(part)) for part in results.glob(f"_store/{section}/*/*.parquet"))


def test_stored_files_have_a_format_and_say_what_made_them(project):
    results = project.folder / "results"
    parquets = [pq.read_schema(file).metadata[b"voicevote"] for file in results.rglob("*.parquet")]
    tensors = [
        safe_open(f, "np").metadata()["voicevote"] for f in results.glob("_store/*/*/*.safe*")
    ]
    records = [file.read_bytes() for file in results.glob("study/*.json")]
    assert min(map(len, (parquets, tensors, records))) > 0
    for about in map(json.loads, [*parquets, *tensors, *records]):
        assert about["format"] == 1
        assert about["provenance"].keys() == {"job", "code", "versions"}
        assert {"voicevote", "torch", "Python"} <= about["provenance"]["versions"].keys()


def test_showing_the_size_deletes_nothing(results, capsys):
    before = sorted(results.rglob("*"))
    main(["cache", str(results)])
    printed = capsys.readouterr().out
    assert [line.split()[0] for line in printed.splitlines()[1:6]] == [
        *("audio", "features", "fits", "probes", "all")
    ]
    assert "--prune" in printed
    assert sorted(results.rglob("*")) == before


def test_an_unfinished_run_loses_nothing(results):
    next(results.glob("study/jobs/features-warp/*.rows")).unlink()
    with pytest.raises(SystemExit, match=r"Nothing was pruned\. The job features-warp"):
        main(["cache", str(results), "--prune"])
    assert rows(results, "features") == 4 * RECORDINGS


def test_a_deleted_experiment_leaves_nothing(results):
    shutil.rmtree(results / "study")
    main(["cache", str(results), "--prune"])
    assert not list(results.glob("_store/*/[!.]*/"))


def test_pruning_keeps_just_the_rows_in_use(project, tmp_path):
    results = project.folder / "results"
    draft = next(results.glob("_store/features/*/*.parquet")).with_name(".killed.partial")
    draft.touch()
    main(["cache", str(results), "--prune"])
    assert [rows(results, name) for name in ("audio", "features", "fits")] == [24, 24, 2]
    assert not draft.exists()
    assert not any(file.unused for file in Survey(results).files())

    assert project.run("--forceall", "--", "scores", "model").work == NO_WORK
    assert project.run(converters=["pitch", "warp"]).work["encoded"] == RECORDINGS
    project.assert_as_from_scratch(tmp_path)
