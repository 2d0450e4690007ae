"""A frozen linear layer on the fastest kernel that the machine has."""

import platform

import torch
from torch import Tensor
from torch.nn import functional

# On x86, torch sends float32 products to MKL, which runs at half of oneDNN's speed on AMD
# processors. oneDNN also keeps weights in its own layout and fuses the activation.
ONEDNN = platform.machine() == "x86_64" and torch.backends.mkldnn.is_available()


class Linear:
    def __init__(
        self, weight: Tensor, bias: Tensor, dtype: torch.dtype, gelu: bool = False
    ) -> None:
        self.weight, self.bias, self.gelu = weight.to(dtype), bias.to(dtype), gelu
        self.onednn = (
            ONEDNN
            and weight.is_cpu
            and (dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
        )
        if self.onednn:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.bias.dtype)
        if self.onednn:
            activation = ("gelu", [], "none") if self.gelu else ("none", [], "")  # type: ignore[var-annotated]
            outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
                inputs, self.weight, self.bias, *activation
            )
            return outputs
        outputs = functional.linear(inputs, self.weight, self.bias)
        return functional.gelu(outputs) if self.gelu else outputs
