"""A model that was trained on one fold's training speakers repeats that fold's predictions."""

import json

import numpy as np
import pytest

import voicevote
from small_models import small_wav2vec2
from support import listing, make_model, run_stages, vowel, write_manifest, write_wave
from voicevote.evaluation import selection


@pytest.fixture
def repeats(tmp_path, small_whisper, monkeypatch):
    def repeats(corpus, rows, method=None, **settings):
        """Both sides choose the method, if one is given, and else each chooses for itself."""
        if method:
            best = selection.best
            monkeypatch.setattr(selection, "best", lambda rows: best(rows[rows.method == method]))
        settings = {"features": {"model": str(small_whisper)}, "targets": 2, **settings}
        parted = [{**row, "fold": "test" if row["fold"] == 0 else "train"} for row in rows]
        predictions, _ = run_stages(tmp_path / "run", **write_manifest(corpus, parted), **settings)
        selector = "auto-enrolled" if predictions.enrolled.any() else "auto"
        expected = predictions[predictions.converter == selector]

        training = write_manifest(corpus, [row for row in rows if row["fold"] != 0])
        folder = make_model(
            tmp_path / "run", corpus=training["corpus"], split={"folds": 2}, **settings
        )
        found = voicevote.load(folder).predict(list(expected.file), list(expected.speaker))
        assert list(found.predicted) == list(expected.predicted)
        np.testing.assert_allclose(
            found.filter(regex="^p_"), expected.filter(regex="^p_"), atol=1e-4
        )
        card = json.loads((folder / "model.json").read_text())
        assert method in (None, card["system"]["method"])
        return found, predictions, folder

    return repeats


@pytest.mark.parametrize(
    ("converters", "method", "kind"),
    [
        (["none", "warp", "pitch"], None, "ridge"),
        (["none"], None, "svm"),
        (["warp"], "pooled", "mlp"),
        (["pitch"], "hard_vote", "xgboost"),
        (["world"], "soft_vote", "ridge"),
        (["subspace"], None, "ridge"),
        (["warp-subspace"], "pooled", "ridge"),
        (["warp-subspace"], "soft_vote", "ridge"),
    ],
)
def test_light_converters_and_each_classifier(repeats, corpus, converters, method, kind):
    classifier = {"kind": kind, "rounds": 5}
    repeats(corpus, listing(corpus), method, converters=converters, classifier=classifier)


def test_agreement_is_the_share_of_voices_that_give_the_label(repeats, corpus):
    found, predictions, _ = repeats(corpus, listing(corpus), "soft_vote", converters=["warp"])
    singles = predictions.query("method == 'single_mean'").merge(found, on="file")
    shares = (singles.predicted_x == singles.predicted_y).groupby(singles.file).mean()
    np.testing.assert_allclose(found.agreement, shares[found.file])
    assert found.agreement.min() < 1


@pytest.mark.parametrize("method", ["pooled", "soft_vote"])
def test_a_fine_tuned_model(repeats, corpus, tmp_path, method):
    repeats(
        corpus,
        listing(corpus)[::2],
        method,
        converters=["warp"],
        warp={"factors": [0.9, 1]},
        features={"model": str(small_wav2vec2(tmp_path / "w2v"))},
        classifier={"kind": "finetune"},
        finetune={"epochs": 1},
    )


def test_frozen_wav2vec2_with_trimming(repeats, corpus, tmp_path):
    features = {"model": str(small_wav2vec2(tmp_path / "w2v", large=True)), "trim": True}
    repeats(corpus, listing(corpus), converters=["none"], features=features)


@pytest.mark.parametrize("name", ["knnvc", "triaan", "diffvc"])
def test_neural_converters_without_their_targets_audio(repeats, tmp_path, stand_ins, name):
    rows = [
        {"file": f"{speaker}{label}.wav", "speaker": speaker, "label": label, "fold": fold}
        for fold, speaker in enumerate("abc")
        for label in "xy"
    ]
    for index, row in enumerate(rows):
        write_wave(tmp_path / row["file"], vowel(100 + 15 * index, seconds=0.3))
    stand_ins.files(name)
    settings = {"converters": [name], "targets": 1, "diffvc": {"steps": 1}}
    _, _, folder = repeats(tmp_path, rows, checkpoints=stand_ins.section(), **settings)
    assert "can be rebuilt from it" in " ".join((folder / "README.txt").read_text().split())
