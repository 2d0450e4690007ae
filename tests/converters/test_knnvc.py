import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from support import saved, vowel
from voicevote.audio import RATE
from voicevote.converters import knnvc
from voicevote.converters.base import Voice
from voicevote.converters.knnvc import Query


@pytest.fixture(scope="module")
def converter(stand_ins):
    return stand_ins.converter("knnvc")


@given(st.integers(1, 40), st.integers(0, 40), st.integers(0, 40), st.integers(1, 6))
def test_matching_in_blocks_is_a_full_search_of_the_other_recordings(others, start, own, count):
    torch.manual_seed(others)
    start = min(start, others)
    frames, queries = torch.randn(others + own, 8) * torch.rand(others + own, 1), torch.randn(7, 8)
    rest = torch.cat([frames[:start], frames[start + own :]])
    rows = torch.cosine_similarity(queries[:, None], rest, dim=2).argsort(descending=True)
    pool = knnvc.pool(frames, {"own": range(start, start + own)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(knnvc, "QUERY_BLOCK", 3)
        patch.setattr(knnvc, "POOL_BLOCK", 5)
        matched = knnvc.match(Query(queries, "own"), pool, count)
    torch.testing.assert_close(matched, rest[rows[:, :count]].mean(dim=1))


def test_frames_of_zeros_match_nothing_and_break_nothing():
    frames = torch.tensor([[0.0, 0.0], [2.0, 0.0]])
    matched = knnvc.match(Query(frames, ""), knnvc.pool(frames, {}), 1)
    assert matched.isfinite().all()
    assert matched[1].tolist() == [2, 0]


@pytest.mark.parametrize("wave", [np.zeros(RATE, np.float32), vowel(seconds=0.01), vowel() / 1000])
def test_nothing_is_trimmed_where_the_detector_hears_nothing(wave):
    assert np.array_equal(knnvc.trimmed(wave), wave)


def test_silence_around_speech_is_trimmed():
    pause = np.random.default_rng(0).normal(0, 1e-4, RATE).astype(np.float32)
    speech = vowel() * np.hanning(RATE).astype(np.float32)
    trimmed = knnvc.trimmed(np.concatenate([pause, speech, pause]))
    assert len(trimmed) < 1.5 * RATE
    assert np.sum(trimmed**2) > 0.95 * np.sum(speech**2)


@pytest.mark.parametrize("seconds", [0.2, 0.6])
def test_outputs_have_the_set_loudness(converter, tmp_path, seconds):
    clip, voice = saved(vowel(seconds=seconds), tmp_path), Voice("", [saved(vowel(200), tmp_path)])
    (output,) = converter.convert(clip.read(), Voice("", [clip]), next(converter.prepare([voice])))
    assert knnvc.loudness(torch.tensor(output)) == pytest.approx(-16, abs=0.1)


def test_an_output_too_faint_to_have_a_loudness_is_left_alone(converter, monkeypatch):
    faint = torch.tensor(vowel() * 1e-6)[None]
    monkeypatch.setitem(converter.parts, "vocoder", lambda _: faint)
    frames = torch.ones(5, 4)
    assert torch.equal(converter.render(Query(frames, ""), [knnvc.pool(frames, {})], None), faint)


def test_a_recording_is_never_rebuilt_from_its_own_frames(converter, tmp_path):
    own, other = (saved(vowel(f0, seconds=0.3), tmp_path) for f0 in (120, 200))
    voices = [Voice("with", [own, other]), Voice("without", [other])]
    outputs = converter.convert(own.read(), Voice("", [own]), next(converter.prepare(voices)))
    assert np.array_equal(*outputs)
    assert not converter.accepts(own, Voice("alone", [own, own]))
