"""wav2vec 2.0, HuBERT and WavLM, through transformers.

Nothing is padded: the group norm of the base models would spread padding over every frame.
"""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from pickle import UnpicklingError

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from voicevote.encoders.base import Encoder, Layer, Options
from voicevote.encoders.weights import DAMAGED
from voicevote.errors import InputError
from voicevote.networks.layers import accelerate


class Pretrained:
    """A model as it was saved, and the input that it expects."""

    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model, report = transformers.AutoModel.from_pretrained(
                folder, dtype=torch.float32, weights_only=True, output_loading_info=True
            )
        except (SafetensorError, UnpicklingError) as error:
            raise InputError(DAMAGED.format(folder)) from error
        # transformers would fill a gap with random numbers. The mask vector is never used here.
        if missing := sorted(set(report["missing_keys"]) - {"masked_spec_embed"}):
            raise InputError(f"The weights in {folder} lack {', '.join(missing[:5])}.")
        self.model = model

        preprocessor = folder / "preprocessor_config.json"
        settings = json.loads(preprocessor.read_bytes()) if preprocessor.exists() else {}
        self.normalise = settings.get("do_normalize", True)
        self.shortest = 1  # samples that one frame needs
        for kernel, stride in zip(
            model.config.conv_kernel[::-1], model.config.conv_stride[::-1], strict=True
        ):
            self.shortest = (self.shortest - 1) * stride + kernel

    def inputs(self, window: Tensor) -> Tensor:
        """The window as a batch of one, at least a frame long."""
        if self.normalise:
            window = (window - window.mean()) / (window.var(correction=0) + 1e-7).sqrt()
        return functional.pad(window, (0, max(0, self.shortest - len(window))))[None]


class Wav2Vec2(Encoder):
    def __init__(self, folder: Path, options: Options) -> None:
        super().__init__(folder, options)
        pretrained = Pretrained(folder)
        self.inputs = pretrained.inputs
        self.model = pretrained.model.to(options.device).eval().requires_grad_(False)
        family = self.model.config.model_type
        accelerate(self.model, lambda name: precision(name, family, options.dtype))
        first, *later = self.model.feature_extractor.conv_layers
        accelerate(nn.ModuleList(later), lambda _: options.dtype)
        for norm in self.model.modules():
            if isinstance(norm, nn.LayerNorm):  # which may follow one of those convolutions
                norm.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
        if self.model.config.feat_extract_norm == "group":
            first.conv, first.layer_norm = _Normalised(first.conv, first.layer_norm), nn.Identity()
        blocks = self.model.encoder.layers
        if self.model.config.do_stable_layer_norm and max(options.layers) < len(blocks):
            self.model.encoder.layer_norm = nn.Identity()  # it is the last layer's alone
        del blocks[max(*options.layers, 1) :]
        self.thread = threading.local()
        for block in blocks:
            block.feed_forward.output_dense.register_forward_pre_hook(
                lambda _, inputs: self.thread.units.append(inputs[0][0])
            )

    @staticmethod
    def export(folder: Path, layers: Sequence[int], destination: Path) -> None:
        Pretrained(folder).model.save_pretrained(destination)

    def frames(self, window: Tensor) -> list[Layer]:
        self.thread.units = units = [None]
        states = self.model(self.inputs(window), output_hidden_states=True).hidden_states
        return [Layer(states[layer][0], units[layer]) for layer in self.options.layers]


class _Normalised(nn.Module):
    """The first convolution and the norm of each of its channels over time, as one product.

    A channel's mean and variance follow from those of the few samples that the kernel sees.
    """

    def __init__(self, convolution: nn.Conv1d, norm: nn.GroupNorm) -> None:
        super().__init__()
        self.kernels, self.stride = convolution.weight[:, 0].double(), convolution.stride[0]
        self.norm = norm

    def forward(self, wave: Tensor) -> Tensor:
        frames = wave[0, 0].double().unfold(0, self.kernels.shape[1], self.stride)
        centred = (frames - frames.mean(dim=0)).T
        variances = (self.kernels @ centred.cov(correction=0) * self.kernels).sum(dim=1)
        scaled = self.kernels * (self.norm.weight / (variances + self.norm.eps).sqrt())[:, None]
        return torch.addmm(self.norm.bias[:, None], scaled.float(), centred.float())[None]


def precision(name: str, family: str, dtype: torch.dtype) -> torch.dtype | None:
    """The chosen precision where that is safe.

    Queries and keys stay in float32. The attention logits of a fine-tuned last layer are so large
    that bfloat16 would shift its features by most of a standard deviation.
    """
    if name.endswith(".conv") or (family == "wavlm" and ".attention." in name):
        return None  # WavLM's attention reads its layers' weights and never calls them
    return torch.float32 if name.endswith(("q_proj", "k_proj")) else dtype
