import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from small_models import small_wav2vec2
from support import vowel
from voicevote.audio import RATE
from voicevote.encoders import loading
from voicevote.encoders.base import trimmed
from voicevote.parallel import in_threads


def load(folder, family, layers, pooling):
    described = {
        "family": family,
        "layers": layers,
        "pooling": pooling,
        "padded": True,
        "trim": False,
    }
    return loading.load(described, folder, torch.device("cpu"), torch.float32)


@pytest.mark.parametrize("family", ["whisper", "wav2vec2", "hubert", "wavlm"])
@torch.no_grad()
def test_deviations_and_units_are_those_inside_transformers(small_whisper, tmp_path, family):
    wave, units = vowel(), []
    if family == "whisper":
        folder, model = (
            small_whisper,
            transformers.WhisperModel.from_pretrained(small_whisper).encoder,
        )
        extractor, second = transformers.WhisperFeatureExtractor(), model.layers[0].fc2
    else:
        folder = small_wav2vec2(tmp_path, family, large=True, num_hidden_layers=3)
        model = transformers.AutoModel.from_pretrained(folder)
        extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(folder)
        second = model.encoder.layers[0].feed_forward.output_dense
    second.register_forward_pre_hook(lambda _, inputs: units.append(inputs[0][0, :50].mean(dim=0)))
    inputs = next(iter(extractor(wave, sampling_rate=RATE, return_tensors="pt").values()))
    states = model(inputs, output_hidden_states=True).hidden_states
    deviations = [layer[0, :50].std(dim=0, correction=0) for layer in states[:2]]
    expected = torch.cat([*deviations, units[0][::2] - units[0][1::2]])

    encoder = load(folder, family, [0, 1], ["deviation", "units"])
    found = list(in_threads(encoder.encode, [wave, vowel(200, seconds=0.7)] * 3, workers=3))
    np.testing.assert_allclose(found[::2], [expected] * 3, atol=1e-4)


def test_the_deviation_is_over_all_windows(small_whisper):
    encoder = load(small_whisper, "whisper", [1], ["deviation"])
    windows = np.tile(vowel(100), 30), np.tile(vowel(250, [400]), 10)
    frames = torch.cat([next(encoder.frames(torch.tensor(window))).states for window in windows])
    expected = frames.std(dim=0, correction=0)
    np.testing.assert_allclose(encoder.encode(np.concatenate(windows)), expected, atol=1e-5)


@given(st.integers(0, 2 * RATE), st.integers(0, 2 * RATE), st.sampled_from([1e-3, 1]))
def test_trimming_keeps_all_speech_and_the_pauses_in_it(before, after, gain):
    speech = gain * np.concatenate(
        [vowel(seconds=0.3), np.zeros(RATE, "f"), vowel(seconds=0.3) / 10]
    )
    kept = trimmed(np.pad(speech, (before, after)))
    np.testing.assert_array_equal(np.trim_zeros(kept), speech)
    assert len(kept) <= len(speech) + 0.25 * RATE


@pytest.mark.parametrize("wave", [np.zeros(5000, "f"), np.ones(1, "f")])
def test_trimming_never_leaves_nothing(wave):
    np.testing.assert_array_equal(trimmed(wave), wave)
