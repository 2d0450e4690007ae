import logging
import os

import numpy as np
import pandas as pd
import pytest
import torch

from small_models import small_wav2vec2
from support import vowel, write_manifest, write_wave
from voicevote import config, parquet
from voicevote.errors import InputError
from voicevote.finetune import checkpoint, training
from voicevote.stages import convert, encoder, finetune, manifest, train
from voicevote.store import Shelf

FORMANTS = {"high": [5000] * 3, "low": [300] * 3, "middle": [2000] * 3}
PARTS = ["train", "train", "train", "val", "test", "test"]
RECIPE = {"epochs": 3, "batch": 4, "encoder_rate": 1e-3, "head_rate": 1e-2}


class KilledError(Exception):
    pass


class Study:
    """Six speakers with a resonance in one of three places, in a fixed split."""

    def __init__(self, folder, model):
        self.folder, self.model, self.store = folder, model, folder / "store"
        self.rows = [
            {"file": f"{n}{label}.wav", "speaker": f"s{n}", "label": label, "fold": part}
            for n, part in enumerate(PARTS)
            for label in FORMANTS
        ]
        for n, row in enumerate(self.rows):
            wave = vowel(110 + 7 * n % 30, FORMANTS[row["label"]], 0.2 + n % 4 / 20, seed=n)
            write_wave(folder / row["file"], wave)

    def prepare(self, converter="none"):
        c = config.resolve(write_manifest(self.folder, self.rows))
        names = ("manifest", "voices", "conversions", "encoder")
        self.files = listed, voices, conversions, described = [self.folder / n for n in names]
        self.converter = converter
        manifest.run(listed, self.store, c["corpus"], c["split"], 0)
        encoder.run(described, str(self.model), "all", False)
        convert.run(listed, voices, conversions, self.store, converter, options=c.get(converter))
        return self

    def run(self, fits="fits", seed=0, precision="float32", **recipe):
        stores = self.store, self.folder / fits
        settings = self.converter, RECIPE | recipe, seed, "cpu", precision
        finetune.run(*self.files, self.folder / "out", self.folder / "tried", *stores, *settings)
        return np.array(pd.read_parquet(self.folder / "out").probabilities.tolist())

    def stored(self, fits="fits"):
        return pd.concat(map(pd.read_parquet, (self.folder / fits).glob("*/*")))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return small_wav2vec2(tmp_path_factory.mktemp("wav2vec2"), large=True)


@pytest.fixture
def study(tmp_path, model, monkeypatch, caplog):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    caplog.set_level(logging.INFO, "voicevote")
    return Study(tmp_path, model)


def kill_after(monkeypatch, count):
    """Save at every step, and die after so many. Returns the steps taken."""
    monkeypatch.setattr(checkpoint.Checkpoint, "due", lambda _: True)
    learn, taken = training._learn, []

    def mortal(*arguments):
        if len(taken) == count:
            raise KilledError
        taken.append(arguments[-1])
        return learn(*arguments)

    monkeypatch.setattr(training, "_learn", mortal)
    return taken


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_it_learns_and_keeps_its_curve(study, caplog, precision):
    tested = study.prepare().run(epochs=10, precision=precision)
    assert tested.argmax(axis=1).tolist() == [0, 1, 2] * 2
    curve = study.stored().iloc[0]
    assert curve.epoch.tolist() == list(range(1, 11))
    assert curve.loss[-1] < curve.loss[0] / 3
    assert curve.accuracy.max() == 1
    assert "Epoch 10: training loss" in caplog.text


def test_the_best_epoch_is_tested_and_stalls_lower_both_rates(study, monkeypatch):
    step = torch.optim.Adam.step
    rates, answers = [], iter([[0, 0, 0], [0, 1, 2], [0, 0, 0], [0, 1, 0]] * 2)
    monkeypatch.setattr(training, "logits", lambda *_: np.eye(3)[next(answers)])
    monkeypatch.setattr(
        torch.optim.Adam,
        "step",
        lambda self: rates.append([group["lr"] for group in self.param_groups]) or step(self),
    )
    longer = study.prepare().run(epochs=4, batch=9)
    np.testing.assert_allclose(rates, np.outer([1, 1, 1, 0.9], [1e-3, 1e-2]))
    np.testing.assert_allclose(study.stored().rate.iloc[0], [1e-3, 1e-3, 1e-3, 9e-4])
    np.testing.assert_array_equal(longer, study.run(epochs=2, batch=9))


@pytest.mark.parametrize("count", [1, 3, 8])
def test_a_killed_fit_resumes_to_the_same_result(study, monkeypatch, count):
    whole = study.prepare().run("whole")
    with monkeypatch.context() as patch:
        kill_after(patch, count)
        with pytest.raises(KilledError):
            study.run()
    assert [file.suffix for file in study.folder.glob("fits/*/*")] == [".checkpoint"]
    torch.manual_seed(count)
    taken = kill_after(monkeypatch, None)
    np.testing.assert_array_equal(study.run(), whole)
    assert len(taken) == 9 - count
    pd.testing.assert_frame_equal(study.stored(), study.stored("whole"))
    assert [file.suffix for file in study.folder.glob("fits/*/*")] == [".parquet"]


@pytest.mark.parametrize("harm", ["cut", "changed", "code", "other settings"])
def test_an_unsuitable_checkpoint_is_not_used(study, monkeypatch, harm):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(study.folder / "ran"),)

    with monkeypatch.context() as patch:
        kill_after(patch, 2)
        with pytest.raises(KilledError):
            study.prepare().run(seed=int(harm == "other settings"))
    [saved] = study.folder.glob("fits/*/*")
    content = saved.read_bytes()
    if harm == "code":
        torch.save({"network": Payload()}, saved)
    elif harm != "other settings":
        saved.write_bytes(
            content[:50000] + (b"" if harm == "cut" else b"x" * 500 + content[50500:])
        )
    taken = kill_after(monkeypatch, None)
    study.run()
    assert len(taken) == 9
    assert not (study.folder / "ran").exists()


def test_saving_is_rare_and_rarer_on_a_slow_disk(tmp_path, monkeypatch):
    clock = iter([0, 299, 300, 300, 360, 1500, 1560])
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
        saved = checkpoint.Checkpoint(tmp_path, "fit")
        assert [saved.due(), saved.due()] == [False, True]
        saved.save({})
        assert [saved.due(), saved.due()] == [False, True]


def test_finished_fits_are_kept_and_the_table_is_as_any_classifiers(study, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        kill_after(patch, 7)
        with pytest.raises(KilledError):
            study.prepare("warp").run(epochs=1)
    tested = study.run(epochs=1)
    assert "warp: trained 4 classifiers." in caplog.text
    np.testing.assert_array_equal(study.run(epochs=1), tested)
    assert "warp: trained 0 classifiers." in caplog.text
    assert len(np.unique(tested.reshape(6, -1), axis=0)) == 6

    listed, voices, conversions, _ = study.files
    ours, theirs, encoded = (study.folder / name for name in ("out", "svm", "features"))
    index, rng = pd.read_parquet(conversions), np.random.default_rng(0)
    Shelf(study.store / "noise").add({"key": key, "features": rng.random(4)} for key in index.key)
    parquet.write(encoded, index, shelf="noise")
    train.run(
        listed,
        voices,
        encoded,
        theirs,
        study.folder / "tried",
        *[study.store] * 2,
        "warp",
        {"kind": "svm", "c": 1},
        0,
    )
    tables = [pd.read_parquet(path).drop(columns="probabilities") for path in (ours, theirs)]
    pd.testing.assert_frame_equal(*tables)
    assert parquet.about(ours) | {"shelf": ""} == parquet.about(theirs) | {"shelf": ""}


@pytest.mark.parametrize("val", ["val", "train"])
def test_test_speakers_reach_nothing(study, val):
    for row in study.rows[9:12]:
        row["fold"] = val
    before = study.prepare().run("before")
    for n, row in enumerate(study.rows[12:15]):
        row["label"] = "aa"
        write_wave(study.folder / row["file"], vowel(300 + n, seconds=1.5))
    del study.rows[12]
    after = study.prepare().run()
    np.testing.assert_array_equal(after[-3:, 1:], before[-3:])
    assert not after[:, 0].any()
    assert study.stored().loss.iloc[0].tolist() == study.stored("before").loss.iloc[0].tolist()


def test_a_refused_recording_is_as_if_it_were_not_there(study):
    conversions = study.prepare().files[2]
    index = pd.read_parquet(conversions)
    index.loc[0, "key"] = None
    parquet.write(conversions, index, **parquet.about(conversions))
    refused = study.run()
    del study.rows[0]
    np.testing.assert_array_equal(study.prepare().run(), refused)


def test_a_skipped_converter_has_no_rows(study):
    for row in study.rows:
        row["label"] = "ab"[int(row["speaker"][1]) % 2]
    assert not study.prepare("world").run().size
    assert "Skipped" in parquet.about(study.folder / "out")["notes"][0]


def test_a_loss_that_is_not_finite_is_an_error_and_not_a_result(study):
    with pytest.raises(InputError, match="not finite"):
        study.prepare().run(encoder_rate=1e30)
    assert not list(study.folder.glob("fits/*/*"))


def test_whisper_is_refused(study, small_whisper):
    with pytest.raises(InputError, match="is a whisper model"):
        encoder.run(study.folder / "encoder", str(small_whisper), "all", False, finetuned=True)
    study.model = small_whisper
    with pytest.raises(InputError, match="is a whisper model"):
        study.prepare().run()
