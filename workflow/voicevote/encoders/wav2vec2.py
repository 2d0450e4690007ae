"""wav2vec 2.0, HuBERT and WavLM, through transformers.

Nothing is padded: the group norm of the base models would spread padding over every frame.
"""

import json
from pathlib import Path
from typing import cast

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from voicevote.encoders.base import Encoder, Options
from voicevote.encoders.linear import Linear
from voicevote.errors import InputError


class Wav2Vec2(Encoder):
    def __init__(self, folder: Path, options: Options) -> None:
        super().__init__(folder, options)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        model, report = transformers.AutoModel.from_pretrained(
            folder, dtype=torch.float32, weights_only=True, output_loading_info=True
        )
        # transformers would fill a gap with random numbers. The mask vector serves only training.
        if missing := sorted(set(report["missing_keys"]) - {"masked_spec_embed"}):
            raise InputError(f"The weights in {folder} lack {', '.join(missing[:5])}.")
        self.model = model.to(options.device).eval().requires_grad_(False)
        _speed_up(self.model, options.dtype)

        preprocessor = folder / "preprocessor_config.json"
        settings = json.loads(preprocessor.read_bytes()) if preprocessor.exists() else {}
        self.normalise = settings.get("do_normalize", True)
        self.shortest = 1  # samples that one frame needs
        for kernel, stride in zip(
            model.config.conv_kernel[::-1], model.config.conv_stride[::-1], strict=True
        ):
            self.shortest = (self.shortest - 1) * stride + kernel

    def frames(self, window: Tensor) -> list[Tensor]:
        if self.normalise:
            window = (window - window.mean()) / (window.var(correction=0) + 1e-7).sqrt()
        window = functional.pad(window, (0, max(0, self.shortest - len(window))))
        states = self.model(window[None], output_hidden_states=True).hidden_states
        return [states[layer][0] for layer in self.options.layers]


class _Product(nn.Module):
    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.linear = Linear(layer.weight, layer.bias, dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear(inputs).float()


def _speed_up(model: transformers.PreTrainedModel, dtype: torch.dtype) -> None:
    """Move the linear layers to fast kernels, and to the chosen precision where that is safe.

    Queries and keys stay in float32. The attention logits of a fine-tuned last layer are so large
    that bfloat16 would shift its features by most of a standard deviation.
    """
    for name in [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]:
        if model.config.model_type == "wavlm" and ".attention." in name:
            continue  # it reads these layers' weights and never calls them
        exact = name.endswith(("q_proj", "k_proj"))
        layer = cast(nn.Linear, model.get_submodule(name))
        model.set_submodule(name, _Product(layer, torch.float32 if exact else dtype))
