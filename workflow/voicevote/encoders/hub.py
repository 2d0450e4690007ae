"""Find a model's folder, downloading it if need be."""

from collections.abc import Sequence
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import constants

from voicevote.encoders.weights import SETTINGS, WEIGHTS, local, model_files
from voicevote.errors import InputError

# Mirrors may be set up with decades, on which the hub's HTTP client overflows.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)


def locate(
    model: str,
    revision: str | None = None,
    extra: Sequence[str] = (),
    setting: str = "features.model",
) -> Path:
    """The model's folder. The hub is asked only for what its local cache does not hold."""
    if folder := local(model, setting):
        return folder
    small = [*SETTINGS, *extra]
    try:
        cached = hub.try_to_load_from_cache(model, "config.json", revision=revision)
        if isinstance(cached, str) and _complete(Path(cached).parent, small):
            return Path(cached).parent
        for name in map(Path, WEIGHTS):
            patterns = [*small, f"{name}*", f"{name.stem}-*-of-*{name.suffix}"]
            folder = Path(hub.snapshot_download(model, revision=revision, allow_patterns=patterns))
            if model_files(folder):
                return folder
    except Exception as error:  # the hub's client raises errors of many unrelated types
        raise InputError(
            f"{setting}: {model!r} is not a folder and could not be downloaded: {error}"
        ) from error
    raise InputError(f"{setting}: {model!r} has no weights that transformers can load.")


def _complete(snapshot: Path, small: Sequence[str]) -> bool:
    """Other programs fill the cache too, and may have left out the small files."""
    return bool(model_files(snapshot)) and all((snapshot / name).exists() for name in small)
