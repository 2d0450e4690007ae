"""Write the tables and the page of the study of diffusion on mixtures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from voicevote import provenance, spreadsheet
from voicevote.lsgmm import counterexample, findings, pictures
from voicevote.publication.layouts import Printed
from voicevote.report import sheets
from voicevote.report.canvas import Gallery
from voicevote.report.page import write

MEASURES = {
    "correlation": "Content's correlation",
    "spread": "Spread in a cluster",
    "speaker_error": "Distance from the target",
}


def run(
    parts: Sequence[Path],
    tables: Sequence[Path],
    page: Path,
    figures: Path,
    settings: Mapping[str, Any],
) -> None:
    read = {path.stem: pd.read_parquet(path) for path in parts}
    samples = counterexample.draw(settings["seed"])
    found = findings.tables(read, settings["seed"])
    found["counterexample"] = counterexample.correlations(samples)
    for path in tables:
        spreadsheet.write(path, found[path.stem])
    claims = [
        (claim, "yes" if holds else "no", seen) for claim, holds, seen in findings.claims(found)
    ]
    write(
        page,
        "lsgmm.html",
        title="Can diffusion models disentangle?",
        subtitle=f"Latent-subspace Gaussian mixtures; {settings['steps']:,} steps for each stage",
        schedule=settings["schedules"][0],
        claims=Printed(
            "The paper's claims",
            pd.DataFrame(claims, columns=["Claim", "Borne out", "Seen"]),
            3,
            [],
        ),
        conversion=_conversion(found["conversion"]),
        ensemble=sheets.ensemble(found["ensemble"]),
        pictures=pictures.draw(found, read["plane"], samples, Gallery(figures)),
        config=yaml.safe_dump(dict(settings)),
        versions=provenance.versions(),
    )


def _conversion(rows: pd.DataFrame) -> Printed:
    groups = rows.groupby(["dimensions", "model"], sort=False)[list(MEASURES)]
    cells = groups.agg(lambda values: f"{values.min():z.3f} to {values.max():z.3f}")
    cells = cells.rename(columns=MEASURES).reset_index(names=["Dimensions", "Model"])
    note = "Ranges are over the schedules and datasets. The data's own spread is 0.1."
    return Printed("Conversion", cells.astype(str), 2, [note])
