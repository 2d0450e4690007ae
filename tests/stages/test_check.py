"""The conversion check, on converters whose effect is known."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from support import listing, vowel, write_manifest, write_wave
from voicevote import config, converters, parquet, provenance
from voicevote.check import listener as listening
from voicevote.check.verdict import verdicts
from voicevote.converters.base import Converter
from voicevote.converters.targets import speaker_voices
from voicevote.errors import InputError
from voicevote.evaluation.display import render_check
from voicevote.stages import check, convert, encoder, listener, manifest


class Known(Converter):
    def voices(self, training, targets, seed):
        return speaker_voices(training, targets, seed)

    def convert(self, wave, source, voices):
        return (self.effect(wave, source, voice) for voice in voices)


@pytest.fixture
def run(corpus, tmp_path, monkeypatch):
    """Converts by `effect` to the voices of s01 and s02, and returns the check and its text."""
    rows = [r | {"fold": "test" if r["speaker"] > "s04" else "train"} for r in listing(corpus)]
    settings = config.resolve(write_manifest(corpus, rows))
    names = ("store", "manifest", "encoder", "listener", "voices", "conversions", "check", "csv")
    files = SimpleNamespace(**{name: tmp_path / name for name in names})
    monkeypatch.setattr(converters, "find", lambda name: Known)
    monkeypatch.setitem(converters.CONVERTERS, "known", converters.CONVERTERS["pitch"])
    monkeypatch.setattr(Known, "__module__", Converter.__module__)

    def run(effect, model="openai/whisper-tiny", transcripts=0):
        monkeypatch.setattr(Known, "effect", staticmethod(effect), raising=False)
        manifest.run(files.manifest, files.store, settings["corpus"], settings["split"], 0)
        encoder.run(files.encoder, model, "all", False)
        listener.run(files.listener, files.encoder, None, transcripts > 0)
        convert.run(
            files.manifest, files.voices, files.conversions, files.store, "known", ["s01", "s02"]
        )
        check.run(
            *(files.manifest, [files.voices], [files.conversions], files.listener),
            *(files.store, files.store, files.check, files.csv),
            *(18, transcripts, "cpu", "float32", 0),
        )
        table = pd.read_parquet(files.check)
        return table, render_check(table, parquet.about(files.check)["notes"])

    return run


@pytest.fixture
def _distinct_speakers(corpus):
    for take, file in enumerate(sorted(corpus.glob("*/*/*"))):
        size = 1.12 ** int(file.parent.name[1:])
        write_wave(file, vowel(90 * size + take / 8, np.multiply((500, 1100, 2000), size), 0.5))


@pytest.mark.usefixtures("_distinct_speakers")
def test_speech_of_the_target_is_heard_as_the_target(run):
    table, text = run(lambda wave, source, voice: voice.reference[0].read())
    assert list(table.speaker) == ["s01", "s02"]
    assert list(table.excerpts) == [15, 15]  # all but the target's own
    assert (table.source_before > 0.7).all()
    assert (table.target_before < 0.2).all()
    assert (table.target_after == 1).all()
    assert (table.verdict == "ok").all()
    assert "to 100%" in text


@pytest.mark.usefixtures("_distinct_speakers")
def test_a_mere_change_of_level_is_no_conversion(run):
    table, text = run(lambda wave, source, voice: wave / 10)
    assert list(table.source_after) == list(table.source_before)
    assert "not the target's voice in 2 of 2" in text


def test_a_probe_that_cannot_tell_the_speakers_apart_passes_no_voice(run, corpus, small_whisper):
    for take, file in enumerate(sorted(corpus.glob("*/*/*"))):
        write_wave(file, vowel(seconds=0.2, seed=take))
    _, text = run(lambda wave, source, voice: wave, str(small_whisper))
    assert "probe too weak to tell in 2 of 2" in text


def test_silent_and_broken_outputs_are_counted_for_their_voice(run, small_whisper):
    def effect(wave, source, voice):
        if voice.name == "s01" and source.name == "s05":
            return wave * 1e-6
        return wave * np.nan if voice.name == "s02" and source.name == "s06" else wave

    table, text = run(effect, str(small_whisper), transcripts=1)
    assert table[["outputs", "silent", "not_finite"]].to_numpy().tolist() == [
        [48, 8, 0],
        [48, 0, 8],
    ]
    assert "outputs silent in 1 of 2" in text
    assert "outputs not finite in 1 of 2" in text
    assert "Words were not checked" in text  # this model has no tokenizer
    assert table.words_kept.isna().all()


def test_words_are_compared_where_whisper_was_sure_of_the_original(run, monkeypatch):
    def transcribe(wave, language=""):
        text = "one two three four" if wave.std() > 1e-3 else "one"
        return {"text": text, "language": "<|en|>", "sure": True}

    monkeypatch.setattr(listening, "Transcriber", lambda *_: transcribe)
    table, text = run(lambda wave, _, voice: wave / 200 ** (voice.name == "s02"), transcripts=3)
    assert list(table.words) == [12, 12]
    assert list(table.words_kept) == [1, 0.25]
    assert "words lost in 1 of 2" in text


def test_a_converter_that_makes_nothing_finite_gives_up_and_stores_none_of_it(
    run, small_whisper, tmp_path
):
    with pytest.raises(InputError, match="not finite for 8 of the first 8 recordings"):
        run(lambda wave, source, voice: wave + np.inf, str(small_whisper))
    assert not list(tmp_path.glob("store/known-*/*"))


def test_a_few_bad_recordings_never_keep_a_job_from_resuming(run, small_whisper):
    converted = []

    def effect(wave, source, voice):
        converted.append(source.name)
        if len(converted) == 90:
            raise KeyboardInterrupt
        return wave * np.nan if source.name == "s03" else wave

    with pytest.raises(KeyboardInterrupt):
        run(effect, str(small_whisper))
    table, _ = run(effect, str(small_whisper))
    assert list(table.not_finite) == [8, 8]


@pytest.mark.parametrize(
    ("source", "target", "passes"), [(0.1, 0.6, True), (0.5, 0.4, False), (0, 0.05, False)]
)
def test_a_voice_passes_only_if_the_target_is_often_heard(source, target, passes):
    figures = {"speaker": "a", "outputs": 9, "silent": 0, "not_finite": 0, "words_kept": np.nan}
    shares = {"source_before": 0.9, "target_before": 0.03}
    table = pd.DataFrame([figures | shares]).assign(source_after=source, target_after=target)
    assert verdicts(table) == ["ok" if passes else "not the target's voice"]


@pytest.mark.parametrize(
    ("generation", "transcribes"),
    [({}, False), ({"is_multilingual": True}, False), ({"is_multilingual": False}, True)],
)
def test_a_whisper_saved_without_its_languages_only_identifies(
    small_whisper, tmp_path, generation, transcribes
):
    model = shutil.copytree(small_whisper, tmp_path / "model")
    (model / "generation_config.json").write_text(json.dumps(generation))
    for file in (model / "tokenizer.json", tmp_path / "encoder.json"):
        provenance.write_json(file, {})
    listener.run(tmp_path / "out", tmp_path / "encoder.json", str(model), True)
    assert json.loads((tmp_path / "out").read_text())["transcribes"] == transcribes


def test_the_listener_must_be_a_whisper(tmp_path):
    provenance.write_json(tmp_path / "encoder.json", {})
    with pytest.raises(InputError, match="must be a Whisper"):
        listener.run(tmp_path / "out", tmp_path / "encoder.json", "facebook/wav2vec2-base-960h", 0)
