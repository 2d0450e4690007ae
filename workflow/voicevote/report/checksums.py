"""Exactly what was run: checksums of models, data and code."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from voicevote.digests import digest, file_digest
from voicevote.provenance import read_json


def of(
    manifest: pd.DataFrame,
    predictions: Path,
    models: Sequence[Path],
    checkpoints: Path,
    code: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    listed = sorted(manifest[["content", "speaker", "label", "fold"]].to_numpy().tolist())
    yield "The corpus's samples, speakers, labels and folds (SHA-256, first half)", digest(listed)
    yield f"{predictions.name} (SHA-256)", file_digest(predictions)
    for path in models:
        model = read_json(path)
        name = f"{path.stem.capitalize()} {model['model']}"
        if model["revision"]:
            yield f"{name}, revision", model["revision"]
        yield from ((f"{name}, {file} (SHA-256)", sha) for file, sha in model["sha256"].items())
    for converter, files in read_json(checkpoints)["converters"].items():
        yield from ((f"{converter} {role} (SHA-256)", f["sha256"]) for role, f in files.items())
    yield from ((f"Code of the job {job}", own) for job, own in code.items())
