"""Where and in what precision a model runs."""

import os

import torch

from voicevote.errors import InputError
from voicevote.parallel import cores

# Slurm and other schedulers list a job's GPUs in these.
GRANTS = ("CUDA_VISIBLE_DEVICES", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS")
NO_GRANT = ("", "-1", "NoDevFiles")
GPU_WORKERS = 2  # more threads that feed a GPU only fight over the interpreter


def choose(device: str, precision: str) -> tuple[torch.device, torch.dtype]:
    """Settle the two settings, either of which may be `auto`."""
    if device == "auto":
        granted = [name for name in GRANTS if os.environ.get(name, "") not in NO_GRANT]
        device = "cuda" if granted or torch.cuda.is_available() else "cpu"
        if device == "cuda":
            _try_gpu(f"This job was given a GPU ({granted[0]})" if granted else "There is a GPU")
    elif device == "cuda":
        _try_gpu("The device is set to cuda")
    if precision == "auto":
        native = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if device == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )
        precision = "bfloat16" if native else "float32"
    return torch.device(device), getattr(torch, precision)


def workers(device: torch.device) -> int:
    """Recordings to encode at once."""
    return min(cores(), GPU_WORKERS) if device.type == "cuda" else cores()


def _try_gpu(reason: str) -> None:
    """Run one kernel, since a GPU can be listed and yet be too old for this build of torch."""
    try:
        torch.ones(1, device="cuda").add(1).item()
    except (AssertionError, RuntimeError) as error:  # the first, from a build without CUDA
        raise InputError(
            f"{reason}, but torch cannot use one: {str(error).splitlines()[0]}\n"
            "Mend the driver or torch, or set `device: cpu` in the config."
        ) from error
    torch.backends.cudnn.allow_tf32 = False  # or float32 convolutions keep only 10 bits
    # cuDNN's attention is compiled anew for each length, and speech has many lengths.
    torch.backends.cuda.enable_cudnn_sdp(False)
