"""Labels that belong to the person, ordered labels, and a second corpus, through the stages."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as peer

import miniatures
from support import listing, run_stages, write_manifest
from voicevote.corpora import demo
from voicevote.features import load


@pytest.fixture
def run(small_whisper, tmp_path):
    def run(**settings):
        return run_stages(tmp_path / "run", features={"model": str(small_whisper)}, **settings)

    return run


def test_a_diagnosis_is_scored_per_person_from_each_voices_mean_probabilities(
    run, corpus, tmp_path
):
    rows = [
        {
            **row,
            "label": "ill" if row["speaker"] < "s04" else "control",
            "sex": "fm"[row["fold"] > 0],
        }
        for row in listing(corpus)[3:]
    ]
    predictions, summary = run(**write_manifest(corpus, rows))
    assert set(summary.metric[summary.headline]) == {"person_uar"}
    assert not summary.duplicated(["converter", "method", "metric"]).any()

    soft = predictions.query("converter == 'warp' and method == 'soft_vote'")
    means = soft.groupby(["speaker", "label"]).p_ill.mean().reset_index()
    ill, said = means.label == "ill", means.p_ill > 0.5
    expected = {
        "person_uar": peer.balanced_accuracy_score(ill, said),
        "person_auc": peer.roc_auc_score(ill, means.p_ill),
        "person_sensitivity": said[ill].mean(),
        "person_specificity": 1 - said[~ill].mean(),
        "uar": peer.balanced_accuracy_score(soft.label, soft.predicted),
        "auc": peer.roc_auc_score(soft.label == "ill", soft.p_ill),
    }
    found = summary.query("converter == 'warp' and method == 'soft_vote'").set_index("metric").value
    assert found[list(expected)].to_dict() == pytest.approx(expected)

    groups = pd.read_csv(tmp_path / "run/groups.csv").query("converter == 'none'")
    assert groups[["group", "cases", "metric"]].to_numpy().tolist() == [
        *(["f", 2, "person_uar"], ["m", 4, "person_uar"])
    ]


def test_als_tdi_is_ordered_and_scored_per_recording(run, tmp_path):
    corpus = {"format": "als-tdi", "path": str(miniatures.als_tdi(tmp_path))}
    predictions, summary = run(corpus=corpus, converters=["none"])
    levels = (
        predictions[predictions.method == "pooled"][["label", "predicted"]].astype(int).to_numpy().T
    )
    found = summary[summary.method == "pooled"].set_index("metric").value
    assert found["mae"] == pytest.approx(peer.mean_absolute_error(*levels))
    kappa = peer.cohen_kappa_score(*levels, labels=range(5), weights="quadratic")
    assert found["kappa"] == pytest.approx(kappa)
    assert not found.index.str.startswith("person_").any()


def test_a_second_corpus_is_all_that_is_tested(run, corpus, tmp_path):
    demo.synthesise(tmp_path / "other", speakers=2, takes=1, seed=1)
    other = {"format": "folders", "path": str(tmp_path / "other"), "prefix": "other-"}
    predictions, _ = run(
        corpus={"format": "folders", "path": str(corpus)},
        test_corpus={**other, "relabel": {"tense": None}},
        converters=["none"],
    )
    assert set(predictions.speaker) == {"other-s01", "other-s02"}
    assert set(predictions.label) == {"lively", "neutral", "weary"}
    assert (predictions.p_tense > 0).all()


def test_distances_are_between_the_voices_mean_features(run, corpus, tmp_path):
    run(**write_manifest(corpus, listing(corpus)), converters=["warp"])
    voices = load(tmp_path / "run/warp-features", tmp_path / "run/store")
    pairs = pd.read_parquet(tmp_path / "run/distortion.parquet")
    assert len(pairs) == 3 * 5 * 4
    expected = [
        np.linalg.norm(voices[a].mean(axis=0) - voices[b].mean(axis=0))
        for a, b in zip(pairs.voice, pairs.other, strict=True)
    ]
    np.testing.assert_allclose(pairs.distance, expected, rtol=1e-3)
