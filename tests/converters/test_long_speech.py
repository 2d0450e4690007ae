"""Memory stays bounded, and cutting speech into pieces does no harm."""

from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from support import saved, vowel
from voicevote.audio import RATE, Source
from voicevote.converters import diffvc, knnvc, triaan
from voicevote.converters.base import Clip, Voice
from voicevote.networks import cpc, hifigan, pieces, wavegan, wavlm

MINUTES = 10
NOWHERE = Source(Path())
CLIP = Clip("source", NOWHERE, "", 60 * MINUTES)


class Largest(TorchDispatchMode):
    """Notes the largest tensor that is made."""

    megabytes = 0

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        result = operator(*args, **(kwargs or {}))
        if torch.is_tensor(result) and not operator.is_view:
            self.megabytes = max(self.megabytes, result.nbytes / 1e6)
        return result


@pytest.mark.parametrize("name", ["knnvc", "triaan", "diffvc"])
@torch.no_grad()
def test_a_ten_minute_source_makes_no_large_tensor(stand_ins, monkeypatch, name):
    """On the meta device, which works out shapes alone. Like a GPU, it refuses CPU tensors.

    In one piece, WavLM's attention would take 58 GB, and Diff-VC's widest image 6 GB.
    """
    monkeypatch.setattr(torch.nn.GRU, "cpu", lambda layer: layer)
    converter = stand_ins.converter(name, device="meta")
    converter.settings |= {"loudness": None}
    wave, empty = np.ones(60 * MINUTES * converter.rate, np.float32), converter.tensor([]).new_empty
    model = converter.parts.get("model")
    with Largest() as largest:
        if name == "triaan":  # whose recurrent layers would be stepped through, frame by frame
            frames = len(wave) // triaan.HOP
            source, target = triaan.Content(empty(1, 4, frames), frames), empty(256, 400)
            target = model.speaker(target)
        else:
            source = converter.encode_source(wave, CLIP)
            target = knnvc.pool(empty(6000, 1024), {}) if name == "knnvc" else empty(1, 1, 128)
        output = converter.render(source, [target], lambda shape: empty(1, *shape))
    assert 0 <= len(wave) - output.shape[1] < 400
    assert largest.megabytes < 400


def test_an_hour_long_pool_is_searched_in_little_more_than_its_own_memory():
    torch.manual_seed(0)
    frames = torch.randn(3600 * RATE // wavlm.HOP, wavlm.WIDTH)
    sought = frames[[0, 99_999, -1] * 20]
    with Largest() as largest:
        matched = knnvc.match(knnvc.Query(3 * sought, ""), knnvc.pool(frames, {}), 1)
    assert torch.equal(matched, sought)
    assert largest.megabytes < 2


def test_an_hour_of_reference_is_encoded_straight_into_its_pool(stand_ins, monkeypatch, tmp_path):
    converter = stand_ins.converter("knnvc", device="meta", trim=False)
    converter.parts = {"encoder": lambda wave: wave.new_empty(len(wave) // 320 - 1, wavlm.WIDTH)}
    monkeypatch.setattr(Clip, "read", lambda clip: np.ones(60 * RATE, np.float32))
    voice = Voice("", [Clip(str(minute), NOWHERE, "", 60) for minute in range(60)])
    pool = converter.encode_target(voice)
    assert len(pool.frames) == sum(map(len, pool.rows.values())) == 60 * 2999
    assert pool.frames.untyped_storage().nbytes() < 1.01 * pool.frames.nbytes


def test_only_a_few_long_targets_are_held_at_once(stand_ins, monkeypatch):
    converter = stand_ins.converter("knnvc")
    monkeypatch.setattr(converter, "encode_target", lambda voice: voice.name)
    voices = [Voice(name, [Clip(name, NOWHERE, name, 3600)]) for name in "abcde"]
    held = ["".join(converter.targets.values()) for _ in converter.prepare(voices)]
    assert held == ["ab", "cd", "e"]


@pytest.mark.parametrize(
    ("name", "role", "module", "shapes"),
    [
        ("knnvc", "vocoder", hifigan, [(1, 50, 1024)]),
        ("diffvc", "vocoder", hifigan, [(1, 50, 80)]),
        ("triaan", "vocoder", wavegan, [(1, 80, 110), (1, 110 * 160)]),
        ("triaan", "encoder", cpc, [(8030,)]),
    ],
)
@torch.inference_mode()
def test_pieces_give_the_same_as_the_whole(stand_ins, monkeypatch, name, role, module, shapes):
    converter = stand_ins.converter(name)
    network = converter.loaders(converter.settings)[role](converter.setup.files[role])
    torch.manual_seed(0)
    inputs = [torch.randn(shape) for shape in shapes]
    whole = network(*inputs)
    monkeypatch.setattr(module, "PIECE", 55 if module is wavegan else 20)
    torch.testing.assert_close(network(*inputs), whole, atol=1e-5, rtol=0)


def test_attention_in_blocks_gives_the_same_as_the_whole(stand_ins, monkeypatch):
    converter = stand_ins.converter("triaan", input="mel")
    model, features = converter.parts["model"], converter.features(vowel(seconds=2.7))

    def convert():
        content = model.content(features, torch.zeros(features.shape[1]))
        return model(content, model.speaker(features))

    whole = convert()
    monkeypatch.setattr(pieces, "BLOCK", 1)
    torch.testing.assert_close(convert(), whole, atol=1e-3, rtol=0)


def test_f0_in_pieces_is_that_of_the_whole(monkeypatch):
    wave = np.concatenate([vowel(f0) for f0 in (110, 150, 200)])
    whole = triaan.f0(wave)
    monkeypatch.setattr(triaan, "F0_PIECE", 70)
    assert np.mean(np.abs(triaan.f0(wave) - whole) < 0.5) > 0.98


@pytest.mark.parametrize(("name", "module"), [("knnvc", wavlm), ("diffvc", diffvc)])
def test_inexact_pieces_keep_the_length(stand_ins, monkeypatch, tmp_path, name, module):
    converter = stand_ins.converter(name, **({"steps": 1} if name == "diffvc" else {}))
    clip, voice = saved(vowel(seconds=0.35), tmp_path), Voice("", [saved(vowel(200), tmp_path)])
    group = next(converter.prepare([voice]))
    monkeypatch.setattr(module, "PIECE", 11)
    monkeypatch.setattr(module, "CONTEXT", 2)
    (output,) = converter.convert(converter.read(clip), Voice("", [clip]), group)
    assert np.isfinite(output).all()
    assert 0 <= 0.35 * RATE - len(output) < 400
