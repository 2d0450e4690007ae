"""Fetch the encoder once, before the jobs that need it, and record exactly which one it is."""

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from voicevote import provenance
from voicevote.digests import file_digest
from voicevote.encoders import FAMILIES, hub, weights
from voicevote.errors import InputError
from voicevote.finetune import check_family

SHARES = {"half": 1 / 2, "early": 2 / 3, "all": 1}  # of the layers, from the first


def run(
    encoder: Path,
    model: str,
    layers: str | Sequence[int],
    padded: bool,
    pooling: Sequence[str] = ("mean",),
    trim: bool = False,
    finetuned: bool = False,
) -> None:
    folder = hub.locate(model)
    config = json.loads((folder / "config.json").read_bytes())
    family = config.get("model_type")
    if family not in FAMILIES:
        raise InputError(
            f"features.model: {model} is a {family} model; choose from {', '.join(FAMILIES)}."
        )
    if finetuned:
        check_family(model, family)
    if padded and family != "whisper":
        raise InputError(f"features.padded is for Whisper, and {model} is a {family} model.")
    available = range(config.get("encoder_layers", config.get("num_hidden_layers")) + 1)
    named = {name: available[: round(share * available[-1]) + 1] for name, share in SHARES.items()}
    try:
        chosen = named[layers] if isinstance(layers, str) else {available[n] for n in layers}
    except IndexError:
        raise InputError(
            f"features.layers is {layers}, but {model} has layers 0 to {available[-1]}."
        ) from None
    if list(pooling) == ["units"] and not max(chosen):
        raise InputError("features.pooling is only units, and layer 0 has none.")
    description = {
        "model": model,
        "revision": None if weights.local(model) else folder.name,
        "family": family,
        "sha256": {file.name: file_digest(file) for file in weights.model_files(folder)},
        "layers": sorted(chosen),
        "padded": padded,
        "pooling": sorted(pooling),
        "trim": trim,
    }
    provenance.write_json(encoder, description | _size(config, chosen, pooling))


def _size(
    config: Mapping[str, Any], layers: Collection[int], pooling: Sequence[str]
) -> dict[str, Any]:
    """The length of a vector and of each layer's part, and about how many weights make it."""
    width = config.get("d_model") or config["hidden_size"]
    units = config.get("encoder_ffn_dim") or config["intermediate_size"]
    states = len({"mean", "deviation"}.intersection(pooling)) * width
    widths = [states + ("units" in pooling and layer > 0) * units // 2 for layer in sorted(layers)]
    return {
        "dimensions": sum(widths),
        "widths": widths,
        "weights": max(layers) * width * (4 * width + 2 * units),
    }
