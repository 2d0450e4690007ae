"""After each change, Snakemake does the work that it needs and no more."""

import os
import shutil

import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

from project import NO_WORK, RECORDINGS, Project
from support import vowel, write_manifest, write_wave

FROM_TRAINING = {"train", "vote", "tables"}
FROM_CONVERSION = {"convert", "features", *FROM_TRAINING}


@pytest.fixture(scope="module")
def project(tmp_path_factory, small_whisper):
    """Shared, because a run takes seconds. Each test leaves it finished, in whatever state."""
    project = Project(tmp_path_factory.mktemp("project"), small_whisper)
    project.first = project.run()
    return project


def test_a_run_shows_progress_and_ends_with_its_table(project):
    assert project.first.work == {
        "converted": 2 * RECORDINGS,
        "encoded": 2 * RECORDINGS,
        "trained": 3,
    }
    assert "Encoding (world): 100%" in project.first.output
    assert "soft_vote" in project.first.output
    assert str(project.folder / "results/study/tables/summary.csv") in project.first.output


def test_nothing_reruns_after_no_change_a_comment_or_an_unused_module(project):
    project.edit("audio.py", "\nRATE =", "\n# A comment.\nRATE =")
    project.edit("converters/pitch.py", "A4 = 440.0", "A4 = 442.0")
    project.settings = dict(reversed(project.settings.items()))
    assert "Nothing to be done" in project.run().output


def test_another_classifier_needs_no_features(project, tmp_path):
    run = project.run(classifier={"kind": "svm"})
    assert run.stages == FROM_TRAINING
    project.assert_as_from_scratch(tmp_path)


def test_another_target_needs_only_its_own_voice(project, tmp_path):
    run = project.run(targets=project.settings["targets"] + 1)
    assert run.work == {"converted": RECORDINGS, "encoded": RECORDINGS, "trained": 2}
    project.assert_as_from_scratch(tmp_path)


def test_a_changed_label_only_retrains(project, tmp_path):
    project.rows[0]["label"] = "tense"
    write_manifest(project.corpus, project.rows)
    run = project.run()
    assert run.stages == {"manifest", *FROM_CONVERSION}
    assert run.work == {**NO_WORK, "trained": project.settings["targets"] + 1}
    project.assert_as_from_scratch(tmp_path)


def test_a_recording_replaced_with_an_older_date_redoes_its_enrolled_speaker(project, tmp_path):
    os.utime(write_wave(project.corpus / "tense/s06/take1.flac", vowel()), (0, 0))
    run = project.run()
    assert run.stages == {"manifest", *FROM_CONVERSION}
    assert run.work["converted"] == run.work["encoded"] == 4 * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)


@pytest.mark.stress
def test_an_added_speaker_is_all_that_is_encoded_and_taking_them_out_costs_nothing(
    project, tmp_path
):
    added = [
        {"file": f"{label}.wav", "speaker": "new", "label": label, "fold": "test"}
        for label in ("tense", "weary", "lively", "neutral")
    ]
    for number, row in enumerate(added):
        write_wave(project.corpus / row["file"], vowel(150 + 10 * number))
    write_manifest(project.corpus, project.rows + added)
    work = project.run().work
    assert work["converted"] == work["encoded"] == len(added) * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)
    write_manifest(project.corpus, project.rows)
    assert project.run().work == NO_WORK


def test_a_changed_setting_is_noticed_even_without_snakemakes_records(project, tmp_path):
    shutil.rmtree(project.folder / ".snakemake")
    work = project.run(features={**project.settings["features"], "layers": [1]}).work
    assert (work["converted"], work["encoded"]) == (0, RECORDINGS * project.settings["targets"])
    project.assert_as_from_scratch(tmp_path)


def test_changed_weights_are_encoded_with_again(project, tmp_path):
    weights = project.folder / "model/model.safetensors"
    tensors = load_file(weights)
    tensors["model.encoder.conv1.bias"] += 1
    save_file(tensors, weights)
    run = project.run()
    assert run.stages == {"encoder", "features", *FROM_TRAINING}
    assert run.work["encoded"] == RECORDINGS * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)


def test_an_edit_deep_in_a_converter_reconverts_and_undoing_it_costs_nothing(project, tmp_path):
    project.edit("converters/vocoder.py", "FRAME_MS = 10", "FRAME_MS = 8")
    run = project.run()
    assert run.stages == FROM_CONVERSION
    assert run.work["converted"] == run.work["encoded"] == RECORDINGS * project.settings["targets"]
    project.edit("converters/vocoder.py", "FRAME_MS = 8", "FRAME_MS = 10")
    assert project.run().work == NO_WORK
    project.assert_as_from_scratch(tmp_path)


def test_moving_the_corpus_and_renaming_the_experiment_costs_nothing(project):
    project.corpus = project.corpus.rename(project.folder / "moved")
    assert (
        project.run(name="renamed", **write_manifest(project.corpus, project.rows)).work == NO_WORK
    )


@pytest.mark.stress
def test_the_conversion_check_and_the_classifiers_leave_each_other_alone(project):
    assert project.run(check={"excerpts": 2}).work == NO_WORK
    assert "check" not in project.run("--dry-run", classifier={"kind": "svm"}).jobs
    project.run(classifier={"kind": "ridge"})


def test_a_deleted_store_is_refilled_only_when_it_is_needed(project, tmp_path):
    shutil.rmtree(project.folder / "results/_store")
    assert "Nothing to be done" in project.run().output
    work = project.run(classifier={"kind": "svm", "c": 2}).work
    assert work["converted"] == work["encoded"] == RECORDINGS * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)


def test_converters_share_the_original_features_and_leave_the_others_alone(project):
    run = project.run(converters=["world", "none", "subspace"], check={"excerpts": 0})
    assert run.jobs["train"] == 2
    assert run.work == {"converted": 0, "encoded": RECORDINGS, "trained": 2}
    project.run(converters=["world"])
    summary = pd.read_csv(
        project.folder / "results" / project.settings["name"] / "tables/summary.csv"
    )
    assert set(summary.converter) == {"auto-enrolled", "world"}


@pytest.mark.parametrize("target", ["all", pytest.param("summary.csv", marks=pytest.mark.stress)])
def test_a_killed_job_is_not_taken_for_done(project, tmp_path, target):
    kill = "if Path('doomed').exists(): import os; os.kill(os.getpid(), 9)\n    described ="
    project.edit("stages/features.py", "described =", kill)
    (project.folder / "doomed").touch()
    layers = [0] if target == "all" else [2]
    project.run(features={**project.settings["features"], "layers": layers}, succeeds=False)
    (project.folder / "doomed").unlink()
    table = f"results/{project.settings['name']}/tables/summary.csv"
    assert project.run("--", "all" if target == "all" else table).work["encoded"] > 0
    project.assert_as_from_scratch(tmp_path)


def test_a_file_target_follows_two_changes_at_once(project, tmp_path):
    table = f"results/{project.settings['name']}/tables/summary.csv"
    features = {**project.settings["features"], "layers": [1]}
    run = project.run("--", table, features=features, targets=project.settings["targets"] - 1)
    assert run.stages == {"encoder", *FROM_CONVERSION}
    project.assert_as_from_scratch(tmp_path)


def test_older_results_put_back_in_place_are_not_taken_for_current(project, tmp_path):
    results = project.folder / "results" / project.settings["name"]
    shutil.copytree(results, tmp_path / "backup")
    project.run(classifier={"kind": "ridge", "c": 0.01})
    shutil.rmtree(results)
    shutil.copytree(tmp_path / "backup", results)
    assert project.run().work == NO_WORK
    project.assert_as_from_scratch(tmp_path)


def test_a_setting_of_the_report_or_its_template_redoes_nothing_else(project):
    project.run("--", "all")
    project.edit("report/templates/style.css", "62rem", "60rem")
    assert set(project.run("--dry-run", "--", "all").jobs) == {"describe", "report", "all"}
    run = project.run("--", "all", report={"audio": 1})
    assert set(run.jobs) == {"describe", "report", "all"}
    page = project.folder / "results" / project.settings["name"] / "report.html"
    assert page.read_text().count("<audio ") == 3
