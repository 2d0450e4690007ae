"""However the work is cut, each row is made once and the results are the same."""

import pytest

from project import NO_WORK, RECORDINGS, Project
from small_models import small_wav2vec2
from voicevote.pruning import Survey


def test_shards_do_all_the_work_and_change_no_result(small_whisper, tmp_path):
    project = Project(tmp_path, small_whisper, hours_per_job=0.015)
    run = project.run()
    shards = {name: count for name, count in run.jobs.items() if name.endswith("_shard")}
    assert shards == {"measure_shard": 1, "convert_shard": 2, "features_shard": 2}
    assert run.work == {"converted": 2 * RECORDINGS, "encoded": 2 * RECORDINGS, "trained": 3}
    for stage in ("convert", "features"):
        assert " 0 recordings" in (tmp_path / f"results/study/logs/{stage}-world.log").read_text()
    project.assert_as_from_scratch(tmp_path)
    survey = Survey(tmp_path / "results")
    assert not survey.unfinished
    assert not any(file.unused for file in survey.files())
    assert project.run(hours_per_job=20).work == NO_WORK


@pytest.mark.stress
@pytest.mark.parametrize("kind", ["ridge", "finetune"])
def test_fits_are_shared_out_too(small_whisper, tmp_path, kind):
    settings = {"converters": ["none"], "split": {"folds": 2}, "finetune": {"epochs": 1}}
    model = small_whisper if kind == "ridge" else small_wav2vec2(tmp_path / "wav2vec2")
    project = Project(tmp_path, model, **settings, classifier={"kind": kind})
    run = project.run(hours_per_job=0.007)
    stage = "train" if kind == "ridge" else kind
    assert run.jobs[f"{stage}_shard"] == run.work["trained"] == 2
    assert "trained 0 " in (tmp_path / f"results/study/logs/{stage}-none.log").read_text()
    project.assert_as_from_scratch(tmp_path)
