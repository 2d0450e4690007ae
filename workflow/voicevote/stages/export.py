"""Choose among the systems that were fitted on all speakers, and write it as a model."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from voicevote import atomic, converters, damage, fits, parquet, provenance
from voicevote.converters import CONVERTERS
from voicevote.encoders import hub, loading, weights
from voicevote.errors import InputError
from voicevote.evaluation import selection
from voicevote.model import CLASSIFIER, ENCODER, card, voices
from voicevote.stages import convert

REFERENCES = (
    "what it needs of its target speakers is enough to rebuild their speech or voices. "
    "`model: {references: true}` allows that."
)


def run(
    manifest: Path,
    encoder: Path,
    checkpoints: Path,
    folder: Path,
    audio_store: Path,
    store: Path,
    config: Mapping[str, Any],
    conversions: Mapping[str, Mapping[str, Any]],
    withheld: Sequence[str],
    validation: Sequence[Path] = (),
) -> None:
    """`conversions` has each converter's settings. Those `withheld` were not allowed to compete."""
    table = pd.read_parquet(manifest)
    notes = [f"{name} was left out of the choice, since {REFERENCES}" for name in withheld]
    notes += [note for path in validation for note in parquet.about(path)["notes"]]
    if not validation or (systems := selection.choose(table, validation)).empty:
        raise InputError("\n".join(["No converter is left to make a model of.", *notes]))
    (index,) = selection.best(systems)
    chosen = systems.loc[index]
    about = next(a for a in map(parquet.about, validation) if a["converter"] == chosen.converter)

    settings = dict(conversions[chosen.converter])
    targets, seed = settings.pop("targets", 1), settings.get("seed", 0)
    files = provenance.read_json(checkpoints)["converters"].get(chosen.converter, {})
    converter = converters.make(chosen.converter, files, **settings)
    clips = convert.clips_of(table, converter, converters.speech(chosen.converter), audio_store)
    if files:
        pinned = {file["name"]: file["sha256"] for file in files.values()}
        place = Path(config["checkpoints"]["folder"]).expanduser().absolute()
        settings["checkpoints"] = {"folder": str(place), "sha256": pinned}

    shown = systems[["converter", "method", "loss", "uar", "c"]].assign(
        chosen=systems.index == index
    )
    with atomic.whole(folder) as draft:
        draft.mkdir()
        _classifiers(store / about["shelf"], chosen.fits, draft)
        described = {
            "name": config["name"],
            "labels": about["labels"],
            "system": {
                "converter": chosen.converter,
                "method": chosen.method,
                "enrolled": bool(chosen.enrolled),
                "sharpness": float(chosen.sharpness),
                "classifier": config["classifier"]["kind"],
                "precision": config["features"]["precision"],
            },
            "conversion": settings,
            "voices": voices.write(draft, converter, converter.voices(clips, targets, seed)),
            "encoder": _encoder(provenance.read_json(encoder), draft / ENCODER),
            "training": {
                "recordings": len(table),
                "speakers": table.speaker.nunique(),
                "seconds": round(table.seconds.sum(), 1),
                "labels": table.label.value_counts().sort_index().to_dict(),
            },
            "validation": json.loads(shown.to_json(orient="records")),
            "notes": [*_warnings(config, chosen.converter), *notes],
        }
        card.write(draft, described)


def _classifiers(shelf: Path, keys: Sequence[str], folder: Path) -> None:
    for number, key in enumerate(keys):
        if not (kept := fits.parameters(shelf, key)).exists():
            raise damage.lost(shelf, f"{kept} is missing")
        shutil.copyfile(kept, folder / CLASSIFIER.format(number))


def _encoder(described: Mapping[str, Any], destination: Path) -> dict[str, Any]:
    """Copy what is used of it, so that the model needs no other folder and no network."""
    source = hub.locate(described["model"], described["revision"])
    destination.mkdir()
    loading.family(described).export(source, described["layers"], destination)
    for name in weights.SETTINGS:
        if (source / name).exists():
            shutil.copyfile(source / name, destination / name)
    return {**described, "model": described["model"] if described["revision"] else source.name}


def _warnings(config: Mapping[str, Any], converter: str) -> Iterator[str]:
    if config["corpus"]["format"] == "demo":
        yield "It was trained on synthetic speech, and says nothing about people."
    if CONVERTERS[converter].neural:
        yield (
            "Its target speakers' speech or voices can be rebuilt from it. "
            "Share it only with those who may hear them."
        )
