import io

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.metrics import balanced_accuracy_score

from support import listing, run_stages, write_manifest
from voicevote import features
from voicevote.errors import InputError

COLUMNS = "utterance file speaker fold converter method target label predicted p_lively"


@pytest.fixture
def run(corpus, small_whisper, tmp_path):
    def run(rows, **settings):
        model = {"features": {"model": str(small_whisper)}}
        return run_stages(tmp_path / "run", **write_manifest(corpus, rows), **model, **settings)

    return run


def test_the_summary_is_what_the_predictions_give(run, corpus):
    predictions, summary = run(listing(corpus), converters=["none", "world"], targets=3)
    assert " ".join(predictions.columns).startswith(COLUMNS)
    assert len(summary) == (2 * 5 + 2) * 5
    assert ((summary.ci_low <= summary.value) & (summary.value <= summary.ci_high)).all()
    for row in summary[summary.metric == "uar"].itertuples():
        own = predictions[
            (predictions.converter == row.converter) & (predictions.method == row.method)
        ]
        assert len(own) == 48 * (row.voices if row.method == "single_mean" else 1)
        assert own.target.notna().all() == row.method.startswith("single")
        assert row.value == pytest.approx(balanced_accuracy_score(own.label, own.predicted))
    shares = predictions.filter(regex="^p_")
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    chosen = shares.to_numpy()[
        np.arange(len(shares)), shares.columns.get_indexer("p_" + predictions.predicted)
    ]
    np.testing.assert_array_equal(chosen, shares.max(axis=1))
    assert (summary[summary.converter == "none"].groupby("metric").value.nunique() == 1).all()


def test_auto_is_in_each_fold_the_system_that_validation_chose(run, corpus, tmp_path):
    predictions, summary = run(listing(corpus), converters=["none", "warp", "subspace"])
    candidates = pd.read_csv(tmp_path / "run/selection.csv", dtype={"fold": str})
    for selector, allowed in (
        ("auto", candidates[~candidates.enrolled]),
        ("auto-enrolled", candidates),
    ):
        chosen = candidates[candidates[selector]]
        assert list(chosen.loss) == list(allowed.groupby("fold").loss.min()[chosen.fold])
        theirs = predictions.merge(chosen[["fold", "converter", "method"]]).set_index("utterance")
        ours = predictions[predictions.converter == selector].set_index("utterance")
        assert ours.predicted.to_dict() == theirs.predicted.to_dict()
    uar = summary[summary.metric == "uar"].drop_duplicates("converter").set_index("converter")
    assert uar.p_holm["auto"] == uar.p_value["auto"]
    assert uar.p_holm["auto-enrolled"] >= uar.p_value["auto-enrolled"]
    assert list(uar.enrolled[["auto", "auto-enrolled"]]) == [False, True]


def test_stored_audio_and_features_open_as_documented(run, corpus, tmp_path):
    run(listing(corpus), converters=["warp"])
    stored = pd.read_parquet(next(tmp_path.glob("run/store/warp-*")))
    assert len(stored) == 48 * 4
    assert soundfile.info(io.BytesIO(stored.audio[0]["bytes"])).format == "FLAC"
    run(listing(corpus), converters=["none"])
    original = features.load(tmp_path / "run/none-features", tmp_path / "run/store")["original"]
    loaded = features.load(tmp_path / "run/warp-features", tmp_path / "run/store")
    assert {voice: matrix.shape for voice, matrix in loaded.items()} == dict.fromkeys(
        ["x0.85", "x0.92", "original", "x1.08", "x1.17"], (48, 96)
    )
    np.testing.assert_array_equal(loaded["original"], original)
    keys = pd.read_parquet(tmp_path / "run/manifest").content
    vectors = pd.read_parquet(next(tmp_path.glob("run/store/whisper-*"))).set_index("key").features
    np.testing.assert_array_equal(original, np.stack(vectors[keys]))


def test_enrolled_converters_are_skipped_where_the_label_is_the_speakers(run, corpus, tmp_path):
    rows = [
        {**row, "label": "ill" if row["speaker"] < "s04" else "well"} for row in listing(corpus)
    ]
    _, summary = run(rows, converters=["none", "world", "subspace"])
    assert set(summary.converter) == {"auto", "none"}
    text = (tmp_path / "run/text").read_text()
    assert "Skipped world: the speaker explains 100%" in text
    assert "Skipped subspace" in text
    assert not list(tmp_path.glob("run/store/world*"))
    with pytest.raises(InputError, match=r"(?s)No converter is left.*Skipped subspace"):
        run(rows, converters=["subspace"])


def test_fewer_speakers_than_targets_are_all_used_and_the_table_says_so(run, corpus, tmp_path):
    _, summary = run(listing(corpus), converters=["world"], targets=8)
    assert set(summary.voices[summary.converter == "world"]) == {4}
    assert "world has 4 targets, not 8" in (tmp_path / "run/text").read_text()


def test_a_listed_target_sits_out_its_own_fold(run, corpus):
    predictions, _ = run(listing(corpus), converters=["world"], targets=["s01", "s02"])
    targets = predictions.dropna(subset="target").groupby("fold").target.agg(set)
    assert targets.to_dict() == {"0": {"s01", "s02"}, "1": {"s02"}, "2": {"s01"}}
    with pytest.raises(InputError, match="no training speaker of fold '1'"):
        run(listing(corpus), converters=["world"], targets=["s01"])
    with pytest.raises(InputError, match="no speaker 's3'"):
        run(listing(corpus), converters=["world"], targets=["s01", "s02", "s3"])


def test_users_text_stays_text(run, corpus, tmp_path):
    names = {"tense": "=1+1", "weary": "NA", "lively": "<b>/..", "neutral": "007"}
    rows = [
        {**row, "label": names[row["label"]], "fold": f"={row['fold']}"} for row in listing(corpus)
    ]
    predictions, _ = run(rows, converters=["none"])
    assert set(predictions.label) == set(names.values())
    assert set(pd.read_csv(tmp_path / "run/folds.csv").fold) == {"'=0", "'=1", "'=2"}
