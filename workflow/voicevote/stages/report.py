"""Write an experiment's page, and its figures as PDF."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from voicevote import parquet, provenance
from voicevote.evaluation.metrics import PERSON
from voicevote.evaluation.trial import Trial
from voicevote.publication import layouts, quoted
from voicevote.report import answer, checksums, discretion, listening, pictures, probe_plots, sheets
from voicevote.report.canvas import Gallery
from voicevote.report.page import write


def run(
    manifest: Path,
    predictions: Path,
    people: Path,
    tables: Sequence[Path],
    probes: Path,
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
    experiment = layouts.Experiment.of(read["summary"], read["folds"], about)
    labels, personal = experiment.labels, experiment.headline.startswith(PERSON)
    trial = Trial.of(pd.read_parquet(people if personal else predictions), labels, config["seed"])
    published = layouts.tables([experiment])
    count, store = config["report"]["audio"], next(iter(audio_stores), Path())
    save, probed = Gallery(figures), pd.read_parquet(probes)
    write(
        page,
        "experiment.html",
        title=experiment.title,
        subtitle=about["subtitle"],
        synthetic=experiment.synthetic,
        personal=personal,
        positive=None if labels.positive is None else labels.names[labels.positive],
        answers=answer.answers(read["summary"], read["selection"]),
        warnings=experiment.warnings,
        pictures=pictures.draw(read, trial, "people" if personal else "recordings", save),
        layers=list(probe_plots.draw(probed, save)),
        probed=parquet.about(probes),
        targets=set(probed.dropna().target),
        headline=sheets.headline(read["summary"], read["selection"]),
        selection=sheets.selection(read["selection"]),
        published={
            name: [p._replace(caption=p.caption.split(": ", 1)[-1]) for p in table.printed]
            for name, table in published.items()
        },
        quotes=experiment.quotes in quoted.FIGURES,
        classes=sheets.classes(read["classes"]),
        speakers=sheets.speakers(read["speakers"]),
        groups=sheets.groups(read["groups"]),
        confounds=sheets.confounds(read["confounds"], experiment.headline),
        ensemble=sheets.ensemble(read["ensemble"]),
        checks=[
            sheets.check(rows, parquet.about(path)["notes"])
            for path in checks
            if len(rows := pd.read_parquet(path))
        ],
        corpus=sheets.corpus(corpus, labels),
        notes=discretion.notes(experiment.notes, corpus.utterance),
        examples=listening.examples(corpus, conversions, store, count, config["seed"]),
        config=discretion.config(config),
        versions=provenance.versions(),
        checksums=checksums.of(corpus, predictions, [encoder, *listeners], checkpoints, code),
    )
