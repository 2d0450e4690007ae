import copy

import numpy as np
import pytest
import torch
import transformers

from small_models import small_wav2vec2
from support import vowel
from voicevote.audio import RATE
from voicevote.finetune import network as networks
from voicevote.finetune.checkpoint import Checkpoint
from voicevote.finetune.frames import Frames
from voicevote.finetune.inference import logits
from voicevote.finetune.network import Network
from voicevote.finetune.training import Example, train

STILL = dict.fromkeys(
    ["hidden_dropout", "attention_dropout", "activation_dropout", "feat_proj_dropout", "layerdrop"],
    0.0,
)
RECIPE = {"epochs": 1, "batch": 4, "encoder_rate": 1e-5, "head_rate": 1e-4}


@pytest.fixture(autouse=True)
def _one_thread():
    torch.set_num_threads(1)


def load(folder, dtype=torch.float32):
    return Network(folder, 3, 0, torch.device("cpu"), dtype)


def frames_of(network):
    waves = {str(n): vowel(100 + 40 * n, seconds=0.2 + 0.15 * n) for n in range(4)}
    return {key: network.front_end(wave) for key, wave in waves.items()}


class Unrounded(dict):
    of = Frames.of


def one_step(network, folder):
    frames = Unrounded(frames_of(network))
    examples = [Example([key], int(key) % 3) for key in frames]
    return train(network, frames, examples, examples, RECIPE, 0, Checkpoint(folder, "fit"))


def gradients(network, logits):
    network.zero_grad()
    logits.square().sum().backward()
    return torch.cat([p.grad.ravel() for p in network.parameters() if p.grad is not None])


@pytest.mark.parametrize("family", ["wav2vec2", "hubert", "wavlm"])
@pytest.mark.parametrize("large", [False, True])
def test_a_padded_batch_gives_the_recipe_on_each_recording_alone(tmp_path, family, large):
    """The network is in training mode, and its config asks for SpecAugment."""
    extra = {"conv_pos_batch_norm": True} if family == "hubert" and large else {}
    small_wav2vec2(tmp_path, family, large, mask_time_prob=0.5, **STILL, **extra)
    network = load(tmp_path).train()
    model = transformers.AutoModel.from_pretrained(tmp_path)
    extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(tmp_path)
    waves = [vowel(120, seconds=0.3), vowel(200, seconds=1.0)]
    together = network([network.front_end(wave) for wave in waves])
    for wave, found in zip(waves, together, strict=True):
        inputs = extractor(wave, sampling_rate=RATE, return_tensors="pt").input_values
        last = model(inputs).last_hidden_state[0]
        pooled = torch.nn.functional.layer_norm(last, last.shape).mean(dim=0)
        torch.testing.assert_close(found, network.head.weight @ pooled, atol=1e-4, rtol=0)


def test_a_step_moves_each_part_by_its_rate_and_the_front_end_not_at_all(tmp_path):
    network = load(small_wav2vec2(tmp_path, **STILL))
    model = network.pretrained.model
    parts = [model.feature_extractor, model.feature_projection, model.encoder, network.head]
    before = [copy.deepcopy(part.state_dict()) for part in parts]
    one_step(network, tmp_path)
    moved = [
        max((part.state_dict()[name] - old[name]).abs().max().item() for name in old)
        for part, old in zip(parts, before, strict=True)
    ]
    # Adam's first step is as long as its rate.
    np.testing.assert_allclose(moved, [0, 1e-5, 1e-5, 1e-4], rtol=0.02)


@pytest.mark.parametrize("room", [0, 60, 1500])
def test_a_batch_has_one_clipped_gradient_however_it_is_divided(tmp_path, monkeypatch, room):
    network = load(small_wav2vec2(tmp_path, **STILL))
    network.head.weight.data *= 30
    logits = torch.cat([network([frames]) for frames in frames_of(network).values()])
    loss = torch.nn.functional.cross_entropy(logits, torch.arange(4) % 3)
    expected = torch.cat([g.ravel() for g in torch.autograd.grad(loss, [*network.parameters()])])
    assert expected.norm() > 5

    seen = []
    monkeypatch.setattr(
        torch.optim.Adam,
        "step",
        lambda _: seen.extend(p.grad.ravel() for p in network.parameters()),
    )
    network.room = room
    assert one_step(network, tmp_path)["loss"] == pytest.approx([loss.item()], rel=1e-4)
    torch.testing.assert_close(torch.cat(seen), 5 * expected / expected.norm(), atol=1e-4, rtol=0)


def test_a_long_recording_has_its_whole_gradient_and_keeps_no_activations(tmp_path, monkeypatch):
    monkeypatch.setattr(networks, "FRAMES", 20)
    network = load(small_wav2vec2(tmp_path)).train()
    frames = network.front_end(vowel(seconds=2.1))

    def attempt():
        kept = []
        torch.manual_seed(1)
        with torch.autograd.graph.saved_tensors_hooks(
            lambda tensor: kept.append(tensor.numel()) or tensor, lambda tensor: tensor
        ):
            logits = network([frames])
        return gradients(network, logits), sum(kept)

    bounded, kept = attempt()
    monkeypatch.setattr(networks, "checkpoint", lambda function, *inputs, **_: function(*inputs))
    torch.testing.assert_close(bounded, attempt()[0])
    assert kept < 2 * frames.numel() < attempt()[1] / 10


@pytest.mark.parametrize("samples", [1, 399, 30 * RATE + 5, 65 * RATE])
def test_any_length_has_probabilities(tmp_path, samples):
    network = load(small_wav2vec2(tmp_path, large=True))
    frames = network.front_end(np.resize(vowel(), samples))
    assert np.isfinite(logits(network, [[frames]])).all()


def test_several_voices_are_averaged_before_the_softmax(tmp_path):
    network = load(small_wav2vec2(tmp_path))
    a, _, _, b = frames_of(network).values()
    first, second, both = logits(network, [[a], [b], [a, b]])
    np.testing.assert_allclose(both, (first + second) / 2, atol=1e-6)


@pytest.mark.parametrize("family", ["wav2vec2", "wavlm"])
def test_mixed_precision_rounds_products_but_not_queries_keys_or_weights(tmp_path, family):
    small_wav2vec2(tmp_path, family, **STILL)
    exact, mixed = load(tmp_path), load(tmp_path, torch.bfloat16)
    layer, states = mixed.transformer.layers[0], torch.randn(5, 32)
    rounded = [
        torch.equal(outputs := part(states), outputs.bfloat16().float())
        for part in (
            layer.feed_forward.intermediate_dense,
            layer.attention.q_proj,
            layer.attention.k_proj,
        )
    ]
    assert rounded == [True, False, False]
    batch = list(frames_of(exact).values())
    wanted, found = (gradients(network, network(batch)) for network in (exact, mixed))
    assert 0 < (found - wanted).norm() < 0.05 * wanted.norm()
    one_step(mixed, tmp_path)
    assert {p.dtype for p in mixed.parameters()} == {torch.float32}
