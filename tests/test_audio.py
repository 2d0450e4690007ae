import tracemalloc
from math import inf

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from support import f0_of, vowel, write_compressed, write_wave
from voicevote import audio, decoders
from voicevote.audio import RATE, Source
from voicevote.errors import InputError


def read(file):
    return audio.read(Source(file))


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
    assert len({audio.examine(Source(file)) for file in files}) == 1


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([], "no samples"),
        ([0, np.nan], "not finite"),
        ([0, -32767.0], "where full scale is 1"),
        (b"", "is empty"),
        (b"<html>Not found</html>", "not readable"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"\0\5\x16\7\0\2\0\0Mac OS X", "macOS's note"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not readable"),
    ],
)
def test_unusable_audio_is_named(tmp_path, samples, message):
    file = tmp_path / "bad.wav"
    write_wave(tmp_path / "other.wav", vowel())
    if isinstance(samples, bytes):
        file.write_bytes(samples)
    else:
        write_wave(file, np.array(samples), subtype="FLOAT")
    with pytest.raises(InputError, match=f"bad.wav.*{message}"):
        audio.decode(Source(file))


@pytest.mark.parametrize("ending", ["wav", "flac", "aiff", "ogg", "mp3"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, ending):
    file = write_wave(tmp_path / f"cut.{ending}", vowel(seconds=4))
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
    content = audio.examine(Source(file)).content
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


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW"])
@pytest.mark.parametrize("rate", [8000, 22050, 192_000])
def test_any_depth_and_rate_gives_the_same_wave_whatever_the_name(tmp_path, subtype, rate):
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 220 * np.arange(rate) / rate)

    file = write_wave(tmp_path / "a.WAV", tone(rate), rate, subtype=subtype)
    wave = read(file.rename(tmp_path / "misnamed.MP3"))
    np.testing.assert_allclose(wave[100:-100], tone(RATE)[100:-100], atol=0.02)


def test_a_dead_channel_may_rest_at_any_level(tmp_path):
    wave = vowel()
    file = write_wave(tmp_path / "a.wav", np.c_[0 * wave + 0.1, wave], subtype="FLOAT")
    np.testing.assert_array_equal(read(file), wave)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [("a.m4a", "aac", 44100), ("a.3gp", "aac", RATE), ("a.webm", "libopus", 48000)],
)
def test_a_phones_recording_is_read_whole_in_spans_and_misnamed(tmp_path, name, codec, rate):
    speech = np.concatenate([vowel(f0) for f0 in (100, 130, 160, 190)])
    file = write_compressed(tmp_path / name, speech, codec, rate)
    wave = read(file)
    assert len(wave) == pytest.approx(len(speech), abs=1024)
    assert np.corrcoef(wave[: 3 * RATE], speech[: 3 * RATE])[0, 1] > 0.95
    span = audio.read(Source(file, [(2.25, 2.75)]))
    assert (len(span), f0_of(span)) == (RATE // 2, pytest.approx(160, rel=0.01))
    with pytest.raises(InputError, match="has no span 9 to 10 s"):
        audio.read(Source(file, [(9, 10)]))
    np.testing.assert_array_equal(read(file.rename(tmp_path / "misnamed.wav")), wave)


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}])
def test_a_phones_recording_that_was_cut_short_is_refused(tmp_path, options):
    file = write_compressed(tmp_path / "cut.m4a", vowel(seconds=4), "aac", **options)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(InputError, match=r"cut\.m4a .*cut short"):
        read(file)


@pytest.mark.parametrize("loud_first", [True, False])
def test_an_mp3_of_variable_rate_and_no_header_is_read_whole(tmp_path, loud_first):
    parts = [np.random.default_rng(0).normal(0, 0.2, RATE), np.zeros(RATE)]
    wave = np.concatenate([parts[not loud_first], *[parts[loud_first]] * 5])
    file = write_compressed(tmp_path / "a.mp3", wave, "libmp3lame", variable=True, write_xing="0")
    file.write_bytes(file.read_bytes() + b"LYRICSBEGIN" * 50)
    assert len(read(file)) / RATE == pytest.approx(6, abs=0.15)


def test_a_long_recording_gives_the_same_in_blocks_and_is_never_whole_in_memory(
    tmp_path, monkeypatch
):
    noise = np.random.default_rng(0).normal(0, 0.1, (2_000_000, 2)) * [1, 0]
    source = Source(write_wave(tmp_path / "long.wav", noise, 192_000))
    facts, whole = audio.examine(source), audio.resample(*audio.decode(source))
    monkeypatch.setattr(decoders, "BLOCK", 10_000)
    tracemalloc.start()
    wave = audio.read(source, facts.content)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    np.testing.assert_allclose(wave, whole, atol=1e-6)
    assert peak < 4 * wave.nbytes < noise.size


def test_a_recording_past_the_limit_is_refused_unread_but_its_spans_are_not(tmp_path, monkeypatch):
    file = write_wave(tmp_path / "day.wav", np.ones(5 * 3600 * 10) / 2, 10)
    assert audio.examine(Source(file, [(17_000, 17_010)])).seconds == 10
    monkeypatch.delattr(soundfile.SoundFile, "read")
    with pytest.raises(InputError, match=r"day\.wav lasts over 4 hours"):
        audio.examine(Source(file))
