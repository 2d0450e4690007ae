import numpy as np
import pytest

from support import clip_of, f0_of, formant_of, vowel
from voicevote import config, converters
from voicevote.audio import RATE
from voicevote.converters import vocoder
from voicevote.converters.base import ORIGINAL, Voice
from voicevote.errors import InputError

pitch, world = converters.make("pitch"), converters.make("world")
warp = converters.make("warp", options=config.resolve({"corpus": {"format": "demo"}})["warp"])


def voice_of(converter, *waves):
    return Voice("a", [clip_of(wave, converter) for wave in waves])


def test_none_has_only_the_original_voice():
    assert converters.find("none")().voices([], 8, 0) == [ORIGINAL]


@pytest.mark.parametrize("source_f0", [90, 160, 260])
def test_pitch_reaches_each_level_and_keeps_duration_and_formants(source_f0):
    wave = vowel(source_f0, formants=[1500], seconds=0.777)
    levels = [Voice("", value=level) for level in (100, 150, 220)]
    for level, shifted in zip(
        levels, pitch.convert(wave, voice_of(pitch, wave), levels), strict=True
    ):
        assert f0_of(shifted) == pytest.approx(level.value, rel=0.02)
        assert len(shifted) == len(wave)
        assert formant_of(shifted, 1000, 2200) == pytest.approx(1500, rel=0.06)


def test_pitch_levels_are_whole_semitones_across_the_training_range():
    training = [clip_of(vowel(f0, seconds=0.4), pitch) for f0 in [110] * 20 + [220] * 20 + [600]]
    assert [voice.name for voice in pitch.voices(training, 4, 0)] == [
        "110 Hz",
        "139 Hz",
        "175 Hz",
        "220 Hz",
    ]
    assert [voice.name for voice in pitch.voices(training, 1, 0)] == ["156 Hz"]
    assert len(pitch.voices(training, 50, 0)) == 13


def test_world_moves_a_speakers_mean_pitch_and_keeps_each_recordings_departure_from_it():
    low, high = vowel(100), vowel(144)
    source, target = voice_of(world, low, high), voice_of(world, vowel(240))
    moved = [f0_of(next(world.convert(wave, source, [target]))) for wave in (low, high)]
    assert moved == pytest.approx([200, 288], rel=0.02)


def test_world_moves_the_mean_envelope_onto_the_targets():
    wave, other = vowel(110, [500, 1500]), vowel(190, [900, 2500])
    source, target = voice_of(world, wave), voice_of(world, other)
    (moved,) = world.convert(wave, source, [target])

    def distance(speech):
        sums = [world.measure(signal) for signal in (speech, other)]
        return np.abs(sums[0][2:130] / sums[0][0] - sums[1][2:130] / sums[1][0]).mean()

    assert len(moved) == len(wave)
    assert distance(moved) < distance(wave) / 5


def test_world_stretches_what_is_particular_to_a_recording():
    usual, marked = vowel(100, []), vowel(100, [2000])
    (moved,) = world.convert(marked, voice_of(world, usual), [voice_of(world, vowel(200, []))])
    assert formant_of(moved, 1500, 3200) == pytest.approx(2000 * 2**0.3, rel=0.04)


def test_warp_scales_pitch_formants_and_tempo():
    wave = vowel(150, [1500])
    voices = warp.voices([], 8, 0)
    assert [voice.value for voice in voices] == [0.85, 0.92, 0, 1.08, 1.17]
    assert voices.pop(2) is ORIGINAL
    for voice, warped in zip(voices, warp.convert(wave, ORIGINAL, voices), strict=True):
        assert f0_of(warped) == pytest.approx(150 * voice.value, rel=0.01)
        assert formant_of(warped, 900, 2400) == pytest.approx(1500 * voice.value, rel=0.04)
        assert len(warped) == pytest.approx(len(wave) / voice.value, abs=1)


@pytest.mark.parametrize("converter", [pitch, world, warp], ids=["pitch", "world", "warp"])
@pytest.mark.parametrize(
    "wave",
    [np.zeros(RATE), vowel()[:1], vowel()[:160], np.random.default_rng(0).normal(0, 0.1, RATE)],
    ids=["silence", "one sample", "10 ms", "noise"],
)
def test_awkward_audio_converts_to_finite_audio(converter, wave):
    wave = wave.astype(np.float32)
    voice = converter.voices([clip_of(vowel(), converter)], 1, 0)[0]
    (converted,) = converter.convert(wave, voice_of(converter, wave), [voice])
    assert len(converted) == pytest.approx(len(wave), rel=0.2)
    assert np.isfinite(converted).all()
    assert np.abs(converted).max() <= 10 * np.abs(wave).max() + 1e-3


def test_a_long_recording_is_converted_whole(monkeypatch):
    monkeypatch.setattr(vocoder, "PIECE", RATE)
    wave = vowel(seconds=3.001)
    (shifted,) = pitch.convert(wave, voice_of(pitch, wave), [Voice("", value=200)])
    assert len(shifted) == len(wave)
    assert f0_of(shifted[2 * RATE :]) == pytest.approx(200, rel=0.02)


@pytest.mark.parametrize("converter", [pitch, world], ids=["pitch", "world"])
def test_voices_cannot_be_made_from_silence(converter):
    with pytest.raises(InputError, match="no voiced speech"):
        converter.voices([clip_of(np.zeros(RATE, np.float32), converter)], 1, 0)
