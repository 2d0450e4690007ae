"""Whisper's encoder on speech of any length up to 30 s.

transformers' class insists on 30 s, most of it padding for a typical utterance, so the forward pass
is written out here. Matrix products run in the chosen precision on a float32 residual stream.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional
from transformers.audio_utils import mel_filter_bank

from voicevote.audio import RATE
from voicevote.encoders.base import WINDOW, Encoder, Layer, Options
from voicevote.encoders.weights import WEIGHTS, weight_files
from voicevote.errors import InputError
from voicevote.networks.linear import Linear

FFT_SIZE = 400
HOP = 160
FRAME = 2 * HOP  # samples per encoder frame
CACHED_WEIGHTS = 600_000


class Whisper(Encoder):
    def __init__(self, folder: Path, options: Options) -> None:
        super().__init__(folder, options)
        config = json.loads((folder / "config.json").read_bytes())
        if config["activation_function"] != "gelu":
            raise InputError(
                f"{folder}: only Whisper models with the GELU activation are supported."
            )
        weights = _Weights(folder, options.device)
        bank = mel_filter_bank(
            FFT_SIZE // 2 + 1, config["num_mel_bins"], 0, RATE / 2, RATE, "slaney", "slaney"
        )
        self.bank = torch.tensor(bank, dtype=torch.float32, device=options.device)
        self.hann = torch.hann_window(FFT_SIZE, device=options.device)
        self.conv1 = Linear(*weights.affine("conv1"), torch.float32, gelu=True)
        self.conv2 = Linear(*weights.affine("conv2"), options.dtype, gelu=True)
        self.positions = weights.take("embed_positions.weight")
        self.blocks = [
            _Block(weights, f"layers.{index}", config["encoder_attention_heads"], options.dtype)
            for index in range(max(options.layers))
        ]
        self.final_norm = weights.affine("layer_norm")
        self.last = config["encoder_layers"]

    @staticmethod
    def export(folder: Path, layers: Sequence[int], destination: Path) -> None:
        needed = {
            f"encoder.{name}": tensor.contiguous()
            for name, tensor in _Weights(folder, torch.device("cpu")).tensors.items()
            if not name.startswith("layers.") or int(name.split(".")[1]) < max(layers)
        }
        save_file(needed, destination / WEIGHTS[0])

    def frames(self, window: Tensor) -> Iterator[Layer]:
        real = -(-len(window) // FRAME)
        length = WINDOW if self.options.padded else real * FRAME
        mel = self._log_mel(functional.pad(window, (0, length - len(window))))
        hidden = self.conv2(_neighbours(self.conv1(_neighbours(mel, 1)), 2))
        hidden = hidden + self.positions[: len(hidden)]
        if 0 in self.options.layers:
            yield Layer(hidden[:real], None)
        for layer, block in enumerate(self.blocks, 1):
            # Padding matters only to the layers that follow.
            hidden, units = block(hidden, real if layer == len(self.blocks) else len(hidden))
            if layer in self.options.layers:
                states = _norm(hidden, self.final_norm) if layer == self.last else hidden
                yield Layer(states[:real], units[:real])

    def _log_mel(self, wave: Tensor) -> Tensor:
        spectrum = torch.stft(wave, FFT_SIZE, HOP, window=self.hann, return_complex=True).T[:-1]
        power = spectrum.real.square() + spectrum.imag.square()
        log = (power @ self.bank).clamp(min=1e-10).log10()
        return (torch.maximum(log, log.max() - 8) + 4) / 4


class _Weights:
    """The encoder's tensors, whichever head the checkpoint was saved with. Each is taken once."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.device = folder, device
        self.tensors: dict[str, Tensor] = {}
        for file in weight_files(folder):
            self.tensors |= _encoder_tensors(file)

    def take(self, name: str) -> Tensor:
        if name not in self.tensors:
            raise InputError(f"The weights in {self.folder} lack encoder.{name}.")
        return self.tensors.pop(name).to(self.device, torch.float32)

    def affine(self, name: str) -> tuple[Tensor, Tensor]:
        """A layer's weight and bias, with a convolution's weight flattened into a matrix."""
        weight = self.take(f"{name}.weight")
        return weight.flatten(1) if weight.ndim == 3 else weight, self.take(f"{name}.bias")


class _Block:
    def __init__(self, weights: _Weights, name: str, heads: int, dtype: torch.dtype) -> None:
        query, query_bias = weights.affine(f"{name}.self_attn.q_proj")
        key = weights.take(f"{name}.self_attn.k_proj.weight")
        value, value_bias = weights.affine(f"{name}.self_attn.v_proj")
        biases = torch.cat([query_bias, torch.zeros_like(query_bias), value_bias])
        self.heads = heads
        self.attention_norm = weights.affine(f"{name}.self_attn_layer_norm")
        self.project = Linear(torch.cat([query, key, value]), biases, dtype)
        self.merge = Linear(*weights.affine(f"{name}.self_attn.out_proj"), dtype)
        self.mlp_norm = weights.affine(f"{name}.final_layer_norm")
        self.expand = Linear(*weights.affine(f"{name}.fc1"), dtype, gelu=True)
        self.contract = Linear(*weights.affine(f"{name}.fc2"), dtype)

    def __call__(self, hidden: Tensor, frames: int) -> tuple[Tensor, Tensor]:
        """Its output and its units, for the first so many frames."""
        projected = self.project(_norm(hidden, self.attention_norm))
        query, key, value = projected.view(len(hidden), 3, self.heads, -1).permute(1, 2, 0, 3)
        attended, hidden = _attend(query[:, :frames], key, value), hidden[:frames]
        hidden = hidden + self.merge(attended.transpose(0, 1).reshape(hidden.shape))
        units = self.expand(_norm(hidden, self.mlp_norm))
        return hidden + self.contract(units), units


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Attention within each head (heads x time x width)."""
    if not query.is_cpu or query.dtype == torch.float32:
        return functional.scaled_dot_product_attention(query[None], key[None], value[None])[0]
    # On the CPU the fused kernel gains nothing from bfloat16. Plain products do, as long as
    # they take few enough heads at once for the weights to stay in the cache.
    _, frames, width = query.shape
    heads = max(1, CACHED_WEIGHTS // (frames * key.shape[1]))
    groups = zip(
        (query * width**-0.5).split(heads), key.split(heads), value.split(heads), strict=True
    )
    return torch.cat([(q @ k.mT).softmax(dim=-1) @ v for q, k, v in groups])


def _encoder_tensors(file: Path) -> Mapping[str, Tensor]:
    def renamed(names: list[str]) -> dict[str, str]:
        prefixes = ("encoder.", "model.encoder.")
        return {name.partition("encoder.")[2]: name for name in names if name.startswith(prefixes)}

    if file.suffix == ".safetensors":
        with safe_open(file, "pt") as stored:
            return {new: stored.get_tensor(old) for new, old in renamed(stored.keys()).items()}
    state = torch.load(file, "cpu", weights_only=True)
    return {new: state[old] for new, old in renamed(list(state)).items()}


def _neighbours(frames: Tensor, stride: int) -> Tensor:
    """Each frame beside its two neighbours, which turns a convolution into a matrix product."""
    return functional.pad(frames, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1)


def _norm(hidden: Tensor, affine: tuple[Tensor, Tensor]) -> Tensor:
    return functional.layer_norm(hidden, hidden.shape[-1:], *affine)
