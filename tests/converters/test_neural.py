"""What holds for kNN-VC, TriAAN-VC and Diff-VC alike, with stand-in weights."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from support import saved, vowel
from voicevote.audio import RATE
from voicevote.converters.base import Voice
from voicevote.errors import InputError

SETTINGS = {"knnvc": {}, "triaan": {}, "diffvc": {"steps": 2}}


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    folder = tmp_path_factory.mktemp("references")
    return [Voice(str(f0), [saved(vowel(f0, seconds=0.6), folder)]) for f0 in (110, 210)]


@pytest.fixture(scope="module", params=SETTINGS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def converter(name, stand_ins, voices):
    converter = stand_ins.converter(name, **SETTINGS[name])
    next(converter.prepare(voices))
    torch.set_num_threads(2)
    return converter


def convert(converter, clip, voices):
    return list(converter.convert(converter.read(clip), Voice("source", [clip]), voices))


def snr(wanted, found):
    return 10 * np.log10(np.sum(wanted**2) / (np.sum((found - wanted) ** 2) + 1e-30))


@pytest.mark.parametrize(
    ("wave", "rate"),
    [
        pytest.param(np.float32([0.5]), RATE, id="one sample"),
        pytest.param(vowel(seconds=0.01), RATE, id="10 ms"),
        pytest.param(vowel(seconds=0.3), RATE, id="under the loudness meter's block"),
        pytest.param(vowel(seconds=0.3), 44_100, id="another rate"),
        pytest.param(vowel(seconds=0.1) * 1e-6, RATE, id="all but silent"),
        pytest.param(vowel(seconds=0.1) * 300, RATE, id="far over full scale"),
        pytest.param(np.full(1600, 0.1, np.float32), RATE, id="constant and unvoiced"),
    ],
)
def test_an_awkward_source_gives_sound_of_about_its_length(converter, voices, tmp_path, wave, rate):
    (output,) = convert(converter, saved(wave, tmp_path, rate=rate), voices[:1])
    assert output.dtype == np.float32
    assert np.isfinite(output).all()
    assert output.any()
    assert 0 <= round(len(wave) * RATE / rate) - len(output) < 400


def test_digital_silence_stays_silent(converter, voices, tmp_path):
    outputs = convert(converter, saved(np.zeros(RATE, np.float32), tmp_path), voices)
    assert np.array_equal(outputs, np.zeros((2, RATE)))


def test_a_result_depends_on_neither_batch_nor_order(converter, voices, tmp_path, monkeypatch):
    clip = saved(vowel(seconds=0.15), tmp_path)
    alone = convert(converter, clip, voices)
    assert snr(*alone) < 20  # the target does matter
    assert np.array_equal(convert(converter, clip, voices[::-1]), alone[::-1])
    monkeypatch.setattr(converter, "batch_seconds", 60)
    for single, batched in zip(alone, convert(converter, clip, voices), strict=True):
        assert snr(single, batched) > 60


def test_the_seed_is_in_the_recipe_just_if_it_moves_the_output(
    name, converter, voices, tmp_path, monkeypatch
):
    clip = saved(vowel(seconds=0.1), tmp_path)
    recipe, first = converter.recipe, convert(converter, clip, voices[:1])
    monkeypatch.setattr(converter, "setup", replace(converter.setup, seed=1))
    same = np.array_equal(convert(converter, clip, voices[:1]), first)
    assert same == (converter.recipe == recipe) == (name == "knnvc")


def test_a_speaker_without_speech_is_never_a_target(converter, tmp_path):
    waves = {"mute": [np.zeros(n, np.float32) for n in (8000, 9000)], "heard": [vowel()]}
    clips = [
        replace(saved(wave, tmp_path, speaker), measures=converter.measure(wave))
        for speaker in waves
        for wave in waves[speaker]
    ]
    assert [voice.name for voice in converter.voices(clips, 2, 0)] == ["heard"]
    with pytest.raises(InputError, match="speaker 'mute'"):
        converter.voices(clips, ["heard", "mute"], 0)
    with pytest.raises(InputError, match="No speech was found in any"):
        converter.voices(clips[:2], 2, 0)


def test_a_reference_of_10_ms_is_used_or_refused_by_name(name, converter, tmp_path, monkeypatch):
    monkeypatch.setattr(converter, "targets", {})
    voice = Voice("brief", [saved(vowel(200, seconds=0.01), tmp_path)])
    if name == "diffvc":
        with pytest.raises(InputError, match="speaker 'brief'"):
            next(converter.prepare([voice]))
    else:
        clip = saved(vowel(seconds=0.1), tmp_path)
        (output,) = convert(converter, clip, next(converter.prepare([voice])))
        assert np.isfinite(output).all()
        assert output.any()


def test_bfloat16_adds_a_small_error(name, converter, stand_ins, voices, tmp_path):
    clip, rounded = (
        saved(vowel(seconds=0.1), tmp_path),
        stand_ins.converter(name, torch.bfloat16, **SETTINGS[name]),
    )
    (found,) = convert(rounded, clip, next(rounded.prepare(voices[:1])))
    assert 20 < snr(convert(converter, clip, voices[:1])[0], found) < 80
    assert rounded.recipe != converter.recipe
