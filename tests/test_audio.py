from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import f0_of, vowel, write_wave
from voicevote import audio
from voicevote.audio import RATE, Source
from voicevote.errors import InputError


def read(file):
    return audio.read(Source(file), audio.identify(*audio.decode(Source(file))))


@pytest.mark.parametrize("ending", ["wav", "flac", "ogg", "mp3"])
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (16000, 1), (44100, 2), (48000, 2)])
def test_any_format_rate_and_channel_count_gives_the_same_tone(tmp_path, ending, rate, channels):
    tone = 0.5 * np.sin(2 * np.pi * 220 * np.arange(rate) / rate)
    wave = read(write_wave(tmp_path / f"é 1.{ending}", np.tile(tone[:, None], channels), rate))
    assert wave.dtype == np.float32
    assert wave.shape == (audio.RATE,)
    assert f0_of(wave) == pytest.approx(220, rel=0.01)
    assert wave.std() == pytest.approx(tone.std(), rel=0.05)


@pytest.mark.parametrize("other", [0, 1, -1], ids=["dead", "same", "inverted"])
def test_a_second_channel_does_not_change_the_speech(tmp_path, other):
    wave = vowel()
    file = write_wave(tmp_path / "a.wav", np.stack([wave, other * wave], axis=1), subtype="FLOAT")
    np.testing.assert_array_equal(read(file), wave)


def test_a_sound_is_the_same_in_any_lossless_container(tmp_path):
    samples = (vowel() * 32767).astype(np.int16)
    files = [write_wave(tmp_path / name, samples) for name in ("a.wav", "b.flac")]
    assert len({audio.identify(*audio.decode(Source(file))) for file in files}) == 1


@pytest.mark.parametrize(
    ("samples", "message"),
    [([], "no samples"), ([0, np.nan], "not finite"), (None, "not readable")],
)
def test_unusable_audio_is_named(tmp_path, samples, message):
    file = tmp_path / "bad.wav"
    if samples is None:
        file.write_text("version https://git-lfs.github.com/spec/v1")
    else:
        write_wave(file, np.array(samples), subtype="FLOAT")
    with pytest.raises(InputError, match=f"bad.wav.*{message}"):
        audio.decode(Source(file))


@pytest.mark.parametrize("ending", ["wav", "flac", "aiff"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, ending):
    file = write_wave(tmp_path / f"cut.{ending}", vowel())
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(InputError, match=f"cut.{ending}"):
        audio.decode(Source(file))


@pytest.mark.parametrize("size", [0x7FFFF000, 0xFFFFFFFF])
def test_a_streamed_wav_whose_header_has_no_length_is_read_whole(tmp_path, size):
    file = write_wave(tmp_path / "piped.wav", vowel())
    data = bytearray(file.read_bytes())
    data[4:8] = data[40:44] = size.to_bytes(4, "little")
    file.write_bytes(data)
    assert len(read(file)) == audio.RATE


def test_a_recording_replaced_during_a_run_is_not_stored_under_its_old_key(tmp_path):
    file = write_wave(tmp_path / "a.wav", vowel(100))
    content = audio.identify(*audio.decode(Source(file)))
    write_wave(file, vowel(200))
    with pytest.raises(InputError, match="changed during the run"):
        audio.read(Source(file), content)


@given(st.sampled_from([0, 1e-6, 0.5, 30]), st.integers(1, 5000))
def test_packing_keeps_a_wave_of_any_level(level, length):
    wave = level * np.random.default_rng(length).uniform(-1, 1, length).astype(np.float32)
    np.testing.assert_allclose(audio.unpack(audio.pack(wave, "a")), wave, atol=level / 30000)


def test_a_streamed_flac_whose_header_has_no_length_is_named(tmp_path):
    file = write_wave(tmp_path / "piped.flac", vowel())
    data = bytearray(file.read_bytes())
    data[22:26] = bytes(4)
    file.write_bytes(data)
    with pytest.raises(InputError, match=r"piped\.flac does not state its length"):
        audio.decode(Source(file))


@pytest.mark.parametrize(
    ("ending", "options"),
    [
        ("wav", {}),
        ("wav", {"subtype": "GSM610"}),  # cannot seek
        ("flac", {}),
        ("ogg", {}),
        ("mp3", {"bitrate_mode": "CONSTANT", "compression_level": 0.9}),
    ],
)
def test_spans_are_the_samples_of_the_whole_file_joined(tmp_path, ending, options):
    noise = np.random.default_rng(0).normal(0, 0.1, 8 * RATE)
    file = write_wave(tmp_path / f"long.{ending}", noise, **options)
    whole, _ = audio.decode(Source(file))
    joined, _ = audio.decode(Source(file, [(0.25, 0.5), (3, 3.5), (4.75, 5), (7.5, inf)]))
    parts = whole[4000:8000], whole[48000:56000], whole[76000:80000], whole[120000:]
    np.testing.assert_allclose(joined, np.concatenate(parts), atol=1e-6)


def test_a_span_may_only_just_pass_the_end(tmp_path):
    file = write_wave(tmp_path / "a.wav", vowel())
    assert len(audio.decode(Source(file, [(0.5, 1.02)]))[0]) == RATE // 2
    with pytest.raises(InputError, match=r"a\.wav lasts 1\.00 s, and has no span 500 to 900 s"):
        audio.decode(Source(file, [(500, 900)]))
    for span in [(2, inf), (0.5, 0.5), (0.5, 0.2)]:
        with pytest.raises(InputError, match=f"no samples from {span[0]} s"):
            audio.decode(Source(file, [span]))
