"""Fetch the conversion check's Whisper once, and record exactly which one it is."""

import json
from pathlib import Path

from voicevote.digests import file_digest
from voicevote.encoders import hub, weights
from voicevote.errors import InputError

DEFAULT = "openai/whisper-base"


def run(listener: Path, encoder: Path, model: str | None, transcribes: bool) -> None:
    """Without a `model`, it is the features' own if that is a Whisper."""
    features = json.loads(encoder.read_bytes())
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
        "transcribes": all((folder / name).exists() for name in weights.TEXT),
    }
    listener.write_text(json.dumps(description, indent=2))
