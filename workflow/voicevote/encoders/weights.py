"""A model's files in a folder."""

import json
from pathlib import Path

from voicevote.errors import InputError

# In transformers' order of preference. A large model has an index of parts in a file's place.
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SETTINGS = ("config.json", "preprocessor_config.json")
TEXT = ("generation_config.json", "tokenizer.json")  # what Whisper also needs to transcribe
DAMAGED = "The weights in {} cannot be loaded: they are damaged, or hold code."


def weight_files(folder: Path) -> list[Path]:
    for name in WEIGHTS:
        if (folder / name).exists():
            return [folder / name]
        if (index := folder / f"{name}.index.json").exists():
            parts = json.loads(index.read_bytes())["weight_map"].values()
            return [folder / part for part in sorted(set(parts))]
    return []


def model_files(folder: Path) -> list[Path]:
    """Every file that the features depend on, or none if one is missing."""
    weights = weight_files(folder)
    if not weights or not all(file.exists() for file in [folder / "config.json", *weights]):
        return []
    return [folder / name for name in SETTINGS if (folder / name).exists()] + weights


def local(model: str, setting: str = "features.model") -> Path | None:
    """The folder that the setting names, or None for a hub name."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not model_files(folder):
            raise InputError(
                f"{setting}: the folder {folder} must hold config.json and "
                f"{' or '.join(WEIGHTS)}, as transformers saves them."
            )
        return folder
    if model.startswith((".", "/", "~")) or model.count("/") > 1:
        raise InputError(f"{setting}: there is no folder {folder.absolute()}.")
    return None
