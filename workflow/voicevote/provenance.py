"""What every stored file says about itself: its format, and the job and libraries that made it."""

import json
import platform
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from voicevote import atomic
from voicevote.errors import InputError

FORMAT = 1
PACKAGES = {
    *("voicevote", "snakemake", "torch", "torchaudio", "transformers", "numpy", "scipy", "pandas"),
    *("pyarrow", "soundfile", "soxr", "pyworld", "xgboost", "xgboost-cpu", "matplotlib"),
}

job: dict[str, str] = {}  # the one that this process runs, if any


@cache
def versions() -> dict[str, str]:
    # The first of a name is the one that is imported; Snakemake's own come after an environment's.
    installed = {
        name: found.version
        for name in sorted(PACKAGES)
        for found in list(metadata.distributions(name=name))[:1]
    }
    return {"Python": platform.python_version(), "system": platform.platform(), **installed}


def signed(about: Mapping[str, object]) -> dict[str, object]:
    return {"format": FORMAT, **about, "provenance": {**job, "versions": versions()}}


def checked(path: Path, text: bytes) -> dict[str, Any]:
    """What was signed, unless a later release wrote it in a format of its own."""
    about: dict[str, Any] = json.loads(text)
    if (version := about.pop("format")) > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this voicevote reads {FORMAT}. Upgrade voicevote."
        )
    about.pop("provenance", None)
    return about


def write_json(path: Path, about: Mapping[str, object]) -> None:
    atomic.write_text(path, json.dumps(signed(about), indent=2))


def read_json(path: Path) -> dict[str, Any]:
    return checked(path, path.read_bytes())
