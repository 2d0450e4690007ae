"""Fetch the conversion check's Whisper once, and record exactly which one it is."""

import json
from pathlib import Path

from voicevote import provenance
from voicevote.digests import file_digest
from voicevote.encoders import hub, weights
from voicevote.errors import InputError

DEFAULT = "openai/whisper-base"


def run(listener: Path, encoder: Path, model: str | None, transcribes: bool) -> None:
    """Without a `model`, it is the features' own if that is a Whisper."""
    features = provenance.read_json(encoder)
    model = model or (features["model"] if features["family"] == "whisper" else DEFAULT)
    folder = hub.locate(model, extra=weights.TEXT * transcribes, setting="check.model")
    config = json.loads((folder / "config.json").read_bytes())
    if (family := config.get("model_type")) != "whisper":
        raise InputError(f"check.model must be a Whisper, and {model} is a {family} model.")
    description = {
        "model": model,
        "revision": None if weights.local(model) else folder.name,
        "sha256": {file.name: file_digest(file) for file in weights.model_files(folder)},
        "layers": config["encoder_layers"],
        "transcribes": _can_transcribe(folder),
    }
    provenance.write_json(listener, description)


def _can_transcribe(folder: Path) -> bool:
    """A fine-tuned model is often saved without its tokenizer, or without its languages."""
    if not all((folder / name).exists() for name in weights.TEXT):
        return False
    generation = json.loads((folder / "generation_config.json").read_bytes())
    if generation.get("is_multilingual"):
        return {"lang_to_id", "task_to_id"}.issubset(generation)
    return "is_multilingual" in generation
