"""The faster layers compute what torch's own do."""

import copy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from voicevote.networks import layers, tiled
from voicevote.networks.diffvc.blocks import Norm
from voicevote.networks.pieces import in_pieces


def assert_close(found, wanted):
    assert found.shape == wanted.shape
    assert (found - wanted).abs().max() <= 2e-5 * wanted.abs().max()


@given(st.sampled_from([3, 5, 7, 11]), st.integers(1, 9), st.integers(1, 3000), st.booleans())
@torch.inference_mode()
def test_tiles_filter_a_sequence_of_any_length(size, dilation, length, bias):
    torch.manual_seed(length)
    layer = nn.Conv1d(3, 4, size, padding=size // 2 * dilation, dilation=dilation, bias=bias)
    inputs = torch.randn(2, 3, length)
    assert_close(tiled.Tiled(layer)(inputs), layer(inputs))


@given(st.integers(1, 3), st.integers(1, 80), st.integers(1, 300))
@torch.inference_mode()
def test_tiles_filter_an_image_of_any_size(batch, height, width):
    torch.manual_seed(width)
    layer, inputs = nn.Conv2d(3, 4, 3, padding=1), torch.randn(batch, 3, height, width)
    assert_close(tiled.Tiled(layer)(inputs), layer(inputs))


@pytest.mark.parametrize(
    ("layer", "in_tiles"),
    [
        (nn.Conv1d(256, 256, 7, padding=9, dilation=3), True),
        (nn.Conv2d(128, 64, 3, padding=1), True),
        (nn.Conv2d(4, 4, 3, padding=1), False),
        (nn.Conv1d(256, 256, 3), False),
        (nn.Conv1d(256, 256, 4, padding=2), False),
        (nn.Conv1d(256, 256, 4, padding=3, dilation=2), False),
        (nn.Conv1d(512, 512, 7, padding=3, groups=2), False),
        (nn.Conv2d(128, 128, 3, 2, 1), False),
        (nn.Conv2d(128, 128, 3, padding=2, dilation=2), False),
        (nn.ConvTranspose1d(256, 256, 3, padding=1), False),
        (nn.ConvTranspose2d(8, 4, 4, 2, 1), False),
        (nn.Linear(13, 5), False),
    ],
    ids=str,
)
@torch.inference_mode()
def test_an_accelerated_layer_computes_the_same(layer, in_tiles):
    torch.manual_seed(0)
    shape = [2, getattr(layer, "in_channels", 3), *[13] * (layer.weight.ndim - 2)]
    inputs = torch.randn(shape if len(shape) > 2 else [2, 13])
    network = nn.Sequential(copy.deepcopy(layer))
    layers.accelerate(network)
    assert isinstance(network[0], tiled.Tiled) == in_tiles
    assert_close(network(inputs), layer(inputs))


@torch.inference_mode()
def test_a_group_norm_keeps_its_digits_on_a_long_image_far_from_zero():
    torch.manual_seed(0)
    image = (torch.randn(1, 80, 10_000, 8) + 8).permute(0, 3, 1, 2)
    wanted = nn.functional.group_norm(image.double().contiguous(), 8)
    assert_close(Norm(8, 8)(image), wanted)


@given(st.integers(1, 200), st.integers(1, 50), st.integers(0, 5), st.integers(1, 3))
def test_pieces_are_short_and_with_enough_context_exact(frames, most, context, hop):
    values, lengths = torch.arange(float(frames)) ** 2, []

    def smooth(start, stop):
        lengths.append(stop - start)
        padded = nn.functional.pad(values[start:stop], (context, context))
        return padded.unfold(0, 2 * context + 1, 1).sum(dim=1).repeat_interleave(hop)

    pieced = in_pieces(smooth, frames, most, context, hop)
    assert max(lengths) <= most + 2 * context
    assert torch.equal(pieced, smooth(0, frames))
