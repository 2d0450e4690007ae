"""Write an experiment's page, and its figures as PDF."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from voicevote import parquet
from voicevote.evaluation import confounds
from voicevote.evaluation.metrics import PERSON
from voicevote.evaluation.trial import Trial
from voicevote.labels import Labels
from voicevote.publication import layouts
from voicevote.report import answer, listening, pictures, provenance, sheets
from voicevote.report.canvas import Gallery
from voicevote.report.page import write


def run(
    manifest: Path,
    predictions: Path,
    people: Path,
    tables: Sequence[Path],
    encoder: Path,
    checkpoints: Path,
    page: Path,
    figures: Path,
    config: Mapping[str, Any],
    code: Mapping[str, str],
    checks: Sequence[Path] = (),
    listeners: Sequence[Path] = (),
    conversions: Sequence[Path] = (),
    audio_stores: Sequence[Path] = (),
) -> None:
    """`code` has the digest of each job's code."""
    corpus, about = pd.read_parquet(manifest), parquet.about(tables[0])
    read = {path.stem: pd.read_parquet(path) for path in tables}
    labels, headline = Labels(**about["labels"]), about["headline"]
    prefix = PERSON * headline.startswith(PERSON)
    trial = Trial.of(pd.read_parquet(people if prefix else predictions), labels, config["seed"])
    experiment = layouts.Experiment(
        about["name"], read["summary"], read["folds"], headline, about["quotes"]
    )
    published = layouts.tables([experiment])
    count, store = config["report"]["audio"], next(iter(audio_stores), Path())
    write(
        page,
        "experiment.html",
        title=experiment.title,
        subtitle=about["subtitle"],
        synthetic=experiment.synthetic,
        personal=bool(prefix),
        positive=None if labels.positive is None else labels.names[labels.positive],
        answers=answer.answers(read["summary"]),
        warnings=confounds.warnings(read["confounds"], prefix, len(set(trial.truth))),
        pictures=pictures.draw(read, trial, "people" if prefix else "recordings", Gallery(figures)),
        headline=sheets.headline(read["summary"]),
        published={
            name: [p._replace(caption=p.caption.split(": ", 1)[-1]) for p in table.printed]
            for name, table in published.items()
        },
        quotes=bool(about["quotes"]),
        classes=sheets.classes(read["classes"]),
        speakers=sheets.speakers(read["speakers"]),
        groups=sheets.groups(read["groups"]),
        confounds=sheets.confounds(read["confounds"], headline),
        ensemble=sheets.ensemble(read["ensemble"]),
        checks=[
            sheets.check(rows, parquet.about(path)["notes"])
            for path in checks
            if len(rows := pd.read_parquet(path))
        ],
        corpus=sheets.corpus(corpus, labels),
        notes=about["notes"],
        examples=listening.examples(corpus, conversions, store, count, config["seed"]),
        config=yaml.safe_dump(dict(config), allow_unicode=True, default_flow_style=None),
        versions=provenance.versions(),
        checksums=provenance.checksums(
            corpus, predictions, [encoder, *listeners], checkpoints, code
        ),
    )
