"""After each change, Snakemake does the work that it needs and no more."""

import os
import shutil

import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

from support import ROOT, Run, listing, run_stages, vowel, write_manifest, write_wave
from voicevote.corpora import demo

RECORDINGS = 24
NO_WORK = {"converted": 0, "encoded": 0, "trained": 0}


class Project:
    """A finished run, with its own copy of the workflow, to be changed and run again."""

    def __init__(self, folder, model):
        self.folder, self.corpus, self.root = folder, folder / "my {corpus} <x>", folder / "code"
        self.root.mkdir()
        shutil.copy(ROOT / "Snakefile", self.root)
        for name in ("workflow", "envs"):
            shutil.copytree(ROOT / name, self.root / name)
        shutil.copytree(model, folder / "model")
        demo.synthesise(self.corpus, speakers=6, takes=1, seed=0)
        self.rows = listing(self.corpus)
        for row in self.rows:
            row["fold"] = "test" if row["speaker"] > "s04" else "train"
        self.settings = {
            **write_manifest(self.corpus, self.rows),
            "name": "study",
            "features": {"model": str(folder / "model"), "precision": "float32"},
            "converters": ["world"],
            "targets": 2,
            "check": {"excerpts": 0},
        }
        self.first = self.run()

    def run(self, *options, succeeds=True, **changes):
        """Without the report, which takes seconds, unless the options name their own target."""
        self.settings |= changes
        options += () if "--" in options else ("--", "scores")
        return Run(self.folder, self.settings, *options, root=self.root, succeeds=succeeds)

    def edit(self, module, old, new):
        file = self.root / "workflow/voicevote" / module
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def assert_as_from_scratch(self, folder):
        expected, _ = run_stages(folder / "scratch", **self.settings)
        found = pd.read_parquet(
            self.folder / "results" / self.settings["name"] / "predictions.parquet"
        )
        pd.testing.assert_frame_equal(found, expected, atol=1e-4)


@pytest.fixture(scope="module")
def project(tmp_path_factory, small_whisper):
    """Shared, because a run takes seconds. Each test leaves it finished, in whatever state."""
    return Project(tmp_path_factory.mktemp("project"), small_whisper)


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
    assert set(run.jobs) == {"describe", "train", "vote", "tables", "scores"}
    project.assert_as_from_scratch(tmp_path)


def test_another_target_needs_only_its_own_voice(project, tmp_path):
    run = project.run(targets=project.settings["targets"] + 1)
    assert run.work == {"converted": RECORDINGS, "encoded": RECORDINGS, "trained": 2}
    project.assert_as_from_scratch(tmp_path)


def test_a_changed_label_only_retrains(project, tmp_path):
    project.rows[0]["label"] = "tense"
    write_manifest(project.corpus, project.rows)
    assert project.run().work == {**NO_WORK, "trained": project.settings["targets"] + 1}
    project.assert_as_from_scratch(tmp_path)


def test_a_recording_replaced_with_an_older_date_redoes_its_enrolled_speaker(project, tmp_path):
    os.utime(write_wave(project.corpus / "tense/s06/take1.flac", vowel()), (0, 0))
    work = project.run().work
    assert work["converted"] == work["encoded"] == 4 * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)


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
    assert "convert" not in run.jobs
    assert run.work["encoded"] == RECORDINGS * project.settings["targets"]
    project.assert_as_from_scratch(tmp_path)


def test_an_edit_deep_in_a_converter_reconverts_and_undoing_it_costs_nothing(project, tmp_path):
    project.edit("converters/vocoder.py", "FRAME_MS = 10", "FRAME_MS = 8")
    work = project.run().work
    assert work["converted"] == work["encoded"] == RECORDINGS * project.settings["targets"]
    project.edit("converters/vocoder.py", "FRAME_MS = 8", "FRAME_MS = 10")
    assert project.run().work == NO_WORK
    project.assert_as_from_scratch(tmp_path)


def test_moving_the_corpus_and_renaming_the_experiment_costs_nothing(project):
    project.corpus = project.corpus.rename(project.folder / "moved")
    assert (
        project.run(name="renamed", **write_manifest(project.corpus, project.rows)).work == NO_WORK
    )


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


@pytest.mark.parametrize("target", ["all", "summary.csv"])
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
