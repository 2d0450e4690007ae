"""Whatever can run on a GPU gives there what it gives on a CPU."""

import numpy as np
import pytest
import torch

from small_models import small_wav2vec2
from support import saved, vowel
from voicevote.converters.base import Voice
from voicevote.dispeech import MODELS
from voicevote.dispeech.training import Recipe, Trainer
from voicevote.encoders import hub
from voicevote.encoders.base import Options
from voicevote.encoders.wav2vec2 import Wav2Vec2
from voicevote.encoders.whisper import Whisper
from voicevote.finetune.network import Network
from voicevote.networks import hardware

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
precisions = pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 2e-3), ("bfloat16", 0.1)]
)


def assert_as_on_a_cpu(compute, precision, tolerance):
    expected = compute(*hardware.choose("cpu", "float32"))
    found = compute(*hardware.choose("cuda", precision))
    error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    print(f"The relative error is {error:.1e}.")
    assert error < tolerance


def test_attention_is_not_planned_anew_for_each_length():
    device, dtype = hardware.choose("cuda", "bfloat16")
    heads = torch.randn(1, 8, 187, 64, device=device, dtype=dtype)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        torch.nn.functional.scaled_dot_product_attention(heads, heads, heads)
    assert not [event.name for event in profile.events() if "cudnn" in event.name]


@precisions
@pytest.mark.parametrize(
    ("kind", "model", "padded"),
    [
        (Whisper, "openai/whisper-tiny", False),
        (Whisper, "openai/whisper-tiny", True),
        (Wav2Vec2, "facebook/wav2vec2-base-960h", False),
        (Wav2Vec2, "hubert", False),
        (Wav2Vec2, "wavlm", False),
    ],
)
def test_features(tmp_path, kind, model, padded, precision, tolerance):
    folder = hub.locate(model) if "/" in model else small_wav2vec2(tmp_path, model, large=True)
    noise = np.random.default_rng(0).normal(0, 0.01, 32_000).astype("f")

    def features(device, dtype):
        options = Options(range(3), padded, dtype, device, ["mean", "deviation", "units"])
        return kind(folder, options).encode(vowel(seconds=2) + noise)

    assert_as_on_a_cpu(features, precision, tolerance)


@precisions
@pytest.mark.parametrize("name", ["knnvc", "triaan", "diffvc"])
def test_conversion_to_a_batch_of_voices(tmp_path, stand_ins, name, precision, tolerance):
    source, *others = (saved(vowel(100 + 40 * n, seconds=0.6), tmp_path) for n in range(3))

    def converted(device, dtype):
        settings = {"steps": 2} if name == "diffvc" else {}
        model = stand_ins.converter(name, dtype, device=device, **settings)
        voices = next(model.prepare([Voice("", [clip]) for clip in others]))
        return np.array(list(model.convert(model.read(source), Voice("", [source]), voices)))

    assert_as_on_a_cpu(converted, precision, 5 * tolerance)


@precisions
def test_the_gradient_of_fine_tuning(tmp_path, precision, tolerance):
    folder = small_wav2vec2(tmp_path)

    def gradient(device, dtype):
        network = Network(folder, 3, 0, device, dtype).eval()
        frames = [network.front_end(vowel(100 * n, seconds=0.3 * n)) for n in (1, 2)]
        network(frames)[:, 0].sum().backward()
        slopes = [own.grad.flatten() for own in network.parameters() if own.grad is not None]
        return torch.cat(slopes).cpu().numpy()

    assert_as_on_a_cpu(gradient, precision, tolerance)


@pytest.mark.parametrize("model", MODELS)
def test_a_vaes_first_losses(model):
    images = torch.rand(8, 64, 64, generator=torch.Generator().manual_seed(0))

    def losses(device, _):
        trainer = Trainer(Recipe(model, 4, 4.0, 3, 1e-3, 8, 0), device)
        return np.array([trainer.step(images.to(device), step).item() for step in range(3)])

    assert_as_on_a_cpu(losses, "float32", 2e-3)
