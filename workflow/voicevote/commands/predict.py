"""`voicevote predict`: a model's results as a CSV."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import voicevote
from voicevote import allocator, spreadsheet
from voicevote.errors import InputError


def run(
    model: Path,
    inputs: Sequence[str],
    output: Path | None,
    speaker: str | None,
    per_speaker: bool,
    device: str,
    checkpoints: Path | None,
    file_column: str,
    speaker_column: str,
    encoding: str,
) -> None:
    """It fails only if no recording at all could be classified."""
    if output:
        _check(output, inputs)
    allocator.retain()
    with allocator.lasting():
        predictor = voicevote.load(model, device, checkpoints)
    table = predictor.predict(
        inputs,
        speaker,
        per_speaker=per_speaker,
        columns={"file": file_column, "speaker": speaker_column},
        encoding=encoding,
        verbose=True,
    )
    spreadsheet.write(output or sys.stdout, table, table.select_dtypes("str").columns)
    errors = table.error.dropna()
    if len(errors) == len(table):
        raise InputError(f"No recording could be classified. The first: {errors.iloc[0]}")
    if len(errors):
        print(f"{len(errors)} could not be classified; see the column `error`.", file=sys.stderr)


def _check(output: Path, inputs: Sequence[str]) -> None:
    """Before the work, and so that a slip of the shell replaces no recording or manifest."""
    if output.suffix.lower() != ".csv" or output.is_dir():
        raise InputError(f"--output must be a file that ends in .csv, and is {output}.")
    if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in inputs):
        raise InputError(f"--output would replace {output}, which is one of the inputs.")
    output.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(output.parent, os.W_OK):
        raise InputError(f"--output: the folder {output.parent} cannot be written to.")
