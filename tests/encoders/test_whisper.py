import platform

import numpy as np
import pytest
import torch
import transformers

from support import vowel
from voicevote.audio import RATE
from voicevote.encoders import hub
from voicevote.encoders.base import Options
from voicevote.encoders.whisper import Whisper
from voicevote.errors import InputError
from voicevote.networks import linear


def load(folder, layers=(0, 1, 2), padded=False, dtype=torch.float32):
    return Whisper(folder, Options(layers, padded, dtype, torch.device("cpu")))


@torch.no_grad()
def by_transformers(folder, wave, padded):
    """Each layer's mean over the real frames. Unpadded, the position table is cut to the clip."""
    encoder = transformers.WhisperModel.from_pretrained(folder).encoder
    frames = -(-len(wave) // 320)
    extractor = transformers.WhisperFeatureExtractor(encoder.config.num_mel_bins)
    length = 30 * RATE if padded else 320 * frames
    mel = extractor(wave, sampling_rate=RATE, max_length=length, return_tensors="pt")
    if not padded:
        encoder.config.max_source_positions = frames
        table = encoder.embed_positions.weight[:frames]
        encoder.embed_positions = torch.nn.Embedding.from_pretrained(table)
    states = encoder(mel.input_features, output_hidden_states=True).hidden_states
    return torch.cat([state[0, :frames].mean(dim=0) for state in states]).numpy()


@pytest.mark.parametrize("padded", [True, False])
def test_the_published_model_gives_what_transformers_gives(padded):
    folder, wave = hub.locate("openai/whisper-tiny"), vowel(seconds=2.345)
    expected = by_transformers(folder, wave, padded)
    found = load(folder, range(5), padded).encode(wave)
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("onednn", [platform.machine() == "x86_64", False])
@pytest.mark.parametrize("samples", [1, 160, 321, 30 * RATE])
def test_any_length_agrees_on_either_kernel(small_whisper, monkeypatch, samples, onednn):
    monkeypatch.setattr(linear, "ONEDNN", onednn)
    wave = np.resize(vowel(), samples)
    expected = by_transformers(small_whisper, wave, padded=False)
    np.testing.assert_allclose(load(small_whisper).encode(wave), expected, atol=1e-4)


@pytest.mark.parametrize("saved_as", ["shards", "pickle", "classifier"])
def test_other_ways_of_saving_and_128_mel_bands(small_whisper, tmp_path, saved_as):
    config = transformers.WhisperConfig.from_pretrained(small_whisper, num_mel_bins=128)
    if saved_as == "classifier":
        transformers.WhisperForAudioClassification(config).save_pretrained(tmp_path)
    elif saved_as == "shards":
        transformers.WhisperModel(config).save_pretrained(tmp_path, max_shard_size="100KB")
    else:
        config.save_pretrained(tmp_path)
        torch.save(transformers.WhisperModel(config).state_dict(), tmp_path / "pytorch_model.bin")
    expected = by_transformers(tmp_path, vowel(), padded=True)
    np.testing.assert_allclose(load(tmp_path, padded=True).encode(vowel()), expected, atol=1e-4)


def test_chosen_layers_are_a_part_of_all_layers(small_whisper):
    everything = load(small_whisper).encode(vowel()).reshape(3, -1)
    for layers in ([0], [1], [0, 2]):
        np.testing.assert_array_equal(
            load(small_whisper, layers).encode(vowel()), everything[layers].ravel()
        )


def test_long_audio_is_encoded_whole_with_every_frame_counting_alike(small_whisper):
    encoder = load(small_whisper)
    first, rest = np.tile(vowel(100), 30), np.tile(vowel(250, [400]), 10)
    expected = 0.75 * encoder.encode(first) + 0.25 * encoder.encode(rest)
    np.testing.assert_allclose(encoder.encode(np.concatenate([first, rest])), expected, atol=1e-5)


@pytest.mark.parametrize("padded", [True, False])
def test_bfloat16_errs_by_far_less_than_recordings_differ(padded):
    folder = hub.locate("openai/whisper-tiny")
    exact, reduced = (
        load(folder, range(5), padded, dtype) for dtype in (torch.float32, torch.bfloat16)
    )
    reference = exact.encode(vowel(120))
    difference = np.linalg.norm(exact.encode(vowel(140)) - reference)
    assert 0 < np.linalg.norm(reduced.encode(vowel(120)) - reference) < difference / 10


def test_weights_that_lack_a_layer_are_refused(small_whisper, tmp_path):
    model = transformers.WhisperModel.from_pretrained(small_whisper)
    model.config.encoder_layers = 3
    model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"lack encoder\.layers\.2"):
        load(tmp_path, [3])


def test_every_tensor_follows_the_device(small_whisper):
    """The meta device stands in for a GPU: it too refuses tensors left on the CPU."""
    encoder = Whisper(small_whisper, Options([0, 2], False, torch.bfloat16, torch.device("meta")))
    frames = list(encoder.frames(torch.empty(RATE, device="meta")))
    assert [(states.shape, states.is_meta) for states, _ in frames] == [((50, 32), True)] * 2
