"""The two synthetic studies, very small, as a user starts them."""

import pandas as pd
import pytest

from support import Run
from voicevote.errors import InputError
from voicevote.study import Study

VAES = {"values": 3, "steps": 3, "batch": 8, "latents": [3], "models": ["cci-vae"]}
MIXTURES = {"schedules": ["ve", "vp"], "datasets": 1, "steps": 20, "sampler": 50, "targets": 2}


def test_the_vaes_end_in_their_table_and_page_and_new_scoring_trains_nothing(tmp_path):
    Run(tmp_path, {"disentanglement": VAES}, "--", "disentanglement")
    folder = tmp_path / "results/disentanglement"
    metrics = pd.read_csv(folder / "metrics.csv").set_index(["model", "latents", "metric"]).value
    assert metrics.index.is_unique
    assert metrics["cci-vae", 3][["z_diff", "mig", "midci_completeness"]].between(0, 1).all()
    assert len(pd.read_parquet(folder / "dispeech")) == 3**5
    assert {figure.name[0] for figure in (folder / "figures").glob("*.pdf")} == set("1234")
    assert "MIDCI is nearer than DCI" in (folder / "report.html").read_text()
    assert {path.name for path in folder.parent.iterdir()} == {"disentanglement"}

    again = Run(tmp_path, {"disentanglement": VAES | {"scored": 99}}, "-n", "--", "disentanglement")
    assert again.stages == {"vae_scores", "vae_report", "disentanglement"}


def test_the_mixtures_end_in_their_table_and_page(tmp_path):
    Run(tmp_path, {"lsgmm": MIXTURES}, "--", "lsgmm")
    folder = tmp_path / "results/lsgmm"
    errors = pd.read_csv(folder / "subspace_error.csv").set_index(["schedule", "model", "d_u"])
    assert len(errors.index.unique()) == len(errors) == 2 * 2 * 10
    assert (errors.error > errors.floor - 1e-4).all()
    assert set(pd.read_csv(folder / "votes.csv").targets) == {1, 2}
    assert len(list((folder / "figures").glob("1?-*.pdf"))) == 6
    # So few steps find no subspace, and the page must say so.
    assert 'every schedule</td><td class="key">no<' in (folder / "report.html").read_text()


def test_the_paper_profile_changes_only_defaults():
    def study(**sections):
        return Study({"corpus": {"format": "demo"}, **sections}, "results")

    paper = study(disentanglement={"profile": "paper", "rate": 0.5}, lsgmm={"profile": "paper"})
    assert (paper.vaes.vowels, len(paper.vaes.models)) == (15**5, 12)
    assert [paper.vaes.config[key] for key in ("steps", "rate")] == [300_000, 0.5]
    assert paper.vaes.needs("vae").megabytes > 6200
    assert [paper.mixtures.config[key] for key in ("steps", "rate")] == [10_000, 1e-3]
    assert study().vaes.config["steps"] < 2000
    with pytest.raises(InputError, match="kept for `snakemake lsgmm`"):
        study(name="LSGMM")
