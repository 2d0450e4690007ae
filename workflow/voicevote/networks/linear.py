"""Matrix products on the fastest kernel that the machine has."""

import torch
from torch import Tensor
from torch.nn import functional

# On x86, torch sends float32 products to MKL, which runs at half of oneDNN's speed on AMD
# processors that have AVX-512. With only AVX2, MKL is the faster by a twelfth.
ONEDNN = (
    torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.backends.mkldnn.is_available()
)


class Linear:
    """A frozen linear layer."""

    def __init__(
        self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, gelu: bool = False
    ) -> None:
        self.weight, self.bias = weight.to(dtype), None if bias is None else bias.to(dtype)
        self.gelu = gelu
        if _onednn(self.weight):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight)

    def __call__(self, inputs: Tensor) -> Tensor:
        return product(inputs.to(self.weight.dtype), self.weight, self.bias, self.gelu)


def product(
    inputs: Tensor, weight: Tensor, bias: Tensor | None = None, gelu: bool = False
) -> Tensor:
    """The dot product of each row of `inputs` with each row of `weight`."""
    # In float32, the fused activation was measured at six times the cost of one of its own.
    fused = gelu and _onednn(weight) and weight.dtype != torch.float32
    if _onednn(weight):
        activation = ("gelu", [], "none") if fused else ("none", [], "")  # type: ignore[var-annotated]
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, *activation)
    else:
        outputs = functional.linear(inputs, weight, bias)
    return functional.gelu(outputs) if gelu and not fused else outputs


def _onednn(weight: Tensor) -> bool:
    return (
        ONEDNN
        and weight.is_cpu
        and (weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )
