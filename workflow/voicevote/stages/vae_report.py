"""Join the VAEs' scores, test the paper's claims on them, and write the study's page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from voicevote import provenance, spreadsheet
from voicevote.dispeech import ACTIVE, ALL, MODELS, SCORES, SIDE, claims, pictures
from voicevote.publication.layouts import Printed
from voicevote.report.canvas import Gallery
from voicevote.report.page import write

FEATURED = "beta-tcvae"  # the paper's best model, at its fewest latents
COLUMNS = {
    **pictures.OVERALL,
    "midci_disentanglement": "MIDCI D",
    "midci_completeness": "MIDCI C",
    "midci_informativeness": "MIDCI I",
    "factor_vae": "FactorVAE",
    "sap": "SAP",
    "modularity": "Modul.",
    "explicitness": "Explic.",
}


def run(
    scale: Path,
    scores: Sequence[Path],
    traversals: Sequence[Path],
    tables: Sequence[Path],
    page: Path,
    figures: Path,
    settings: Mapping[str, Any],
) -> None:
    joined = {
        name: pd.concat(
            {_model(path): pd.read_parquet(path) for path in scores if path.stem == name},
            names=["model", "latents"],
        ).reset_index([0, 1])
        for name in SCORES
    }
    joined["claims"] = claims.judge(joined)
    for path in tables:
        spreadsheet.write(path, joined[path.stem])

    featured = min(traversals, key=lambda path: (_model(path)[0] != FEATURED, _model(path)[1]))
    model, latents = _model(featured)
    own = {name: t[(t.model == model) & (t.latents == latents)] for name, t in joined.items()}
    decoded, save = pd.read_parquet(featured), Gallery(figures)
    images = np.stack(decoded.image).astype(float).reshape(latents, -1, SIDE, SIDE)
    vowels, name = provenance.read_json(scale)["vowels"], f"{MODELS[model]} with {latents} latents"
    write(
        page,
        "disentanglement.html",
        title="Disentanglement on diSpeech",
        subtitle=f"{vowels:,} synthetic vowels, of which {min(vowels, settings['scored']):,} are "
        f"scored; {settings['steps']:,} steps for each model, from one seed",
        featured=name,
        claims=_claims(joined["claims"], own["claims"], name),
        tests={claim: test for claim, (test, _) in claims.CLAIMS.items()},
        scores=[_scores(joined["metrics"], variant) for variant in (ALL, ACTIVE)],
        metrics=pictures.metrics(own, images, decoded.value.unique().tolist(), save),
        decimation=pictures.decimation(own, save),
        midci=pictures.midci(own, save),
        kendall=pictures.kendall(joined["factors"], save),
        config=yaml.safe_dump(dict(settings)),
        versions=provenance.versions(),
    )


def _model(path: Path) -> tuple[str, int]:
    model, _, latents = path.parent.name.rpartition("-")
    return model, int(latents)


def _claims(everyone: pd.DataFrame, featured: pd.DataFrame, name: str) -> Printed:
    cells = featured[featured.variant == ALL].set_index("claim")
    cells = pd.DataFrame(
        {"Borne out": cells.holds.map({True: "yes", False: "no"}), "Seen": cells.seen}
    )
    for variant, rows in everyone.groupby("variant", sort=False):
        counts = rows.groupby("claim").holds.agg(lambda holds: f"{holds.sum()} of {len(holds)}")
        cells[f"Models, from {variant} latents"] = counts
    note = f"The first two columns are of {name}; the others count the models where it holds."
    return Printed("The paper's claims", cells.reset_index(names="Claim"), 3, [note])


def _scores(metrics: pd.DataFrame, variant: str) -> Printed:
    wide = metrics.pivot_table("value", ["model", "latents"], "metric", dropna=False, sort=False)
    ending = f"_{ACTIVE}" * (variant == ACTIVE)
    cells = wide[[name + ending for name in COLUMNS]].set_axis(COLUMNS.values(), axis=1)
    cells = cells.map(lambda value: "" if pd.isna(value) else f"{value:.2f}")
    cells.insert(0, "Active", wide.active_latents.astype(int))
    cells = cells.rename(MODELS).reset_index(names=["Model", "Latents"])
    return Printed(f"Scores from {variant} latents", cells.astype(str), 1, [])
