"""Published checkpoints into networks, strictly and without running any code in them."""

import re
from argparse import Namespace
from collections.abc import Callable, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from voicevote.errors import WrongFileError

State = dict[str, Tensor]


def read(file: Path, *keys: str) -> State:
    """The tensors that the file holds under these keys, with weight normalisation folded in."""
    try:
        # Training scripts often save their arguments too, which are plain values.
        with torch.serialization.safe_globals([Namespace]):
            state = torch.load(file, "cpu", weights_only=True)
    except Exception as error:  # the unpickler raises errors of many unrelated types
        if refused := re.search(r"GLOBAL (\S+)", str(error)):
            raise WrongFileError(f"holds code ({refused[1]}), which is never run") from error
        raise WrongFileError("is cut short, or is no checkpoint") from error
    for key in keys:
        if not isinstance(state, Mapping) or key not in state:
            raise WrongFileError(f"is another checkpoint: it has no {key!r}")
        state = state[key]
    if not isinstance(state, Mapping) or not all(map(torch.is_tensor, state.values())):
        raise WrongFileError("is another checkpoint: it is not a table of tensors")
    return _folded(dict(state))


def fill[Network: nn.Module](build: Callable[[], Network], state: State) -> Network:
    """The network, frozen, with exactly these tensors."""
    with torch.device("meta"):
        network = build()
    wanted = network.state_dict()
    problems = [
        *(f"it lacks {name}" for name in wanted if name not in state),
        *(f"it has an extra {name}" for name in state if name not in wanted),
        *(
            f"its {name} has the shape {list(state[name].shape)}, not {list(tensor.shape)}"
            for name, tensor in wanted.items()
            if name in state and state[name].shape != tensor.shape
        ),
    ]
    if problems:
        more = f" (and {len(problems) - 1} more differences)" if problems[1:] else ""
        raise WrongFileError(f"is another checkpoint: {problems[0]}{more}")
    for name, tensor in state.items():
        if not tensor.sum().isfinite():
            raise WrongFileError(f"is damaged: its {name} is not finite")
    network.load_state_dict(state, strict=True, assign=True)
    return network.float().eval().requires_grad_(False)


def _folded(state: State) -> State:
    """Replace each gain g and direction v by g v / |v|, over the axes along which g is constant."""
    for name in [key.removesuffix("_g") for key in state if key.endswith(".weight_g")]:
        gain, direction = state[f"{name}_g"], state.get(f"{name}_v")
        axes = [axis for axis, size in enumerate(gain.shape) if size == 1]
        if direction is None or direction.ndim != gain.ndim:
            continue  # `fill` names what is amiss
        norm = torch.linalg.vector_norm(direction, dim=axes, keepdim=True)
        if norm.shape == gain.shape:
            state[name] = direction * (gain / norm)
            del state[f"{name}_g"], state[f"{name}_v"]
    return state
