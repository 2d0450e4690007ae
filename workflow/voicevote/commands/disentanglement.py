"""`voicevote disentanglement`: every metric, for a table of latents and factors."""

import sys
from collections.abc import Sequence
from pathlib import Path

from voicevote import spreadsheet
from voicevote.disentanglement import evaluate, reading
from voicevote.errors import InputError

SHOWN = 32  # latents
FILES = ("metrics", "factors", "latents", "matrix", "decimation", "importances")


def run(
    table: Path,
    factors: Sequence[str],
    categorical: Sequence[str],
    latents: Sequence[str],
    decimate: bool,
    output: Path | None,
    encoding: str,
) -> None:
    codes, truth = reading.read(table, factors, categorical, latents, encoding)
    if output:
        output.mkdir(parents=True, exist_ok=True)
        if any(table.resolve() == (output / f"{name}.csv").resolve() for name in FILES):
            raise InputError(f"--output would replace {table}. Name another folder.")
    names = ", ".join(codes.columns[:SHOWN]) + ", ..." * (codes.shape[1] > SHOWN)
    print(f"{len(codes):,} rows, and {codes.shape[1]} latents: {names}\n", file=sys.stderr)
    tables = evaluate(codes, truth, categorical, decimate)
    shown = [
        tables["metrics"].set_index("metric"),
        tables["factors"].set_index("factor").T,
        *[tables["latents"].set_index("latent")] * (codes.shape[1] <= SHOWN),
    ]
    print(*(part.to_string(float_format="{:.3f}".format) for part in shown), sep="\n\n")
    if output:
        for name, rows in tables.items():
            spreadsheet.write(output / f"{name}.csv", rows, rows.select_dtypes("str").columns)
