import numpy as np
import pytest
import torch
import transformers

from support import vowel
from voicevote.audio import RATE
from voicevote.corpora import demo
from voicevote.encoders import hub
from voicevote.encoders.base import Options
from voicevote.encoders.wav2vec2 import Wav2Vec2
from voicevote.errors import InputError
from voicevote.parallel import in_threads


def load(folder, layers=(0, 1, 2), dtype=torch.float32):
    return Wav2Vec2(folder, Options(layers, False, dtype, torch.device("cpu")))


def save(folder, family="wav2vec2", large=False):
    """A small model with random weights, laid out like the base or the large ones."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        family,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        conv_dim=[16] * 7,
        feat_extract_norm="layer" if large else "group",
        do_stable_layer_norm=large,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=large).save_pretrained(folder)
    return folder


@torch.no_grad()
def by_transformers(folder, wave):
    extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(folder)
    inputs = extractor(wave, sampling_rate=RATE, return_tensors="pt").input_values
    states = transformers.AutoModel.from_pretrained(folder)(inputs, output_hidden_states=True)
    return torch.cat([state[0].mean(dim=0) for state in states.hidden_states]).numpy()


@pytest.mark.parametrize("family", ["wav2vec2", "hubert", "wavlm"])
@pytest.mark.parametrize("large", [False, True])
def test_each_family_gives_what_transformers_gives(tmp_path, family, large):
    save(tmp_path, family, large)
    np.testing.assert_allclose(
        load(tmp_path).encode(vowel()), by_transformers(tmp_path, vowel()), atol=1e-4
    )


@pytest.mark.parametrize("family", ["wav2vec2", "hubert", "wavlm"])
@pytest.mark.parametrize("large", [False, True])
def test_each_family_runs_in_bfloat16_with_float32_states(tmp_path, family, large):
    exact, reduced = (
        load(save(tmp_path, family, large), dtype=dtype)
        for dtype in (torch.float32, torch.bfloat16)
    )
    assert {layer.states.dtype for layer in reduced.frames(torch.tensor(vowel()))} == {
        torch.float32
    }
    np.testing.assert_allclose(reduced.encode(vowel()), exact.encode(vowel()), atol=0.05)


def test_the_published_model_agrees_and_bfloat16_harms_no_layer():
    folder = hub.locate("facebook/wav2vec2-base-960h")
    rng = np.random.default_rng(0)
    waves = [
        demo.utter(demo.draw_speaker(n, 0), demo.STYLES["lively"], rng).astype("f")
        for n in range(6)
    ]
    exact, reduced = (
        np.array(list(map(load(folder, range(13), dtype).encode, waves)))
        for dtype in (torch.float32, torch.bfloat16)
    )
    np.testing.assert_allclose(exact[0], by_transformers(folder, waves[0]), atol=1e-3)
    errors = ((reduced - exact) / exact.std(axis=0)).reshape(len(waves), 13, -1)
    assert np.sqrt(np.square(errors).mean(axis=(0, 2))).max() < 0.15


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_features_do_not_depend_on_what_else_is_encoded(tmp_path, dtype):
    waves = [vowel(100 + 20 * n, seconds=0.2 + 0.3 * n) for n in range(6)]
    together = list(in_threads(load(save(tmp_path), dtype=dtype).encode, waves))
    alone = [load(tmp_path, dtype=dtype).encode(wave) for wave in waves]
    np.testing.assert_allclose(together, alone, atol=1e-6)


@pytest.mark.parametrize("samples", [1, 399, 30 * RATE + 5])
def test_windows_shorter_than_a_frame_are_encoded(tmp_path, samples):
    encoded = load(save(tmp_path, large=True)).encode(np.resize(vowel(), samples))
    assert encoded.shape == (96,)
    assert np.isfinite(encoded).all()


def test_missing_weights_are_not_filled_with_random_ones(tmp_path):
    transformers.AutoConfig.from_pretrained(save(tmp_path), num_hidden_layers=3).save_pretrained(
        tmp_path
    )
    with pytest.raises(InputError, match=r"lack encoder\.layers\.2"):
        load(tmp_path)
