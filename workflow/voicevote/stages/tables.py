"""Score the predictions, and write every table of an experiment."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from voicevote import atomic, parquet
from voicevote.columns import OWN, check
from voicevote.errors import WARNING
from voicevote.evaluation import caveats, confounds, covariates, display, ensemble, summary, words
from voicevote.evaluation.metrics import PERSON
from voicevote.evaluation.trial import Trial
from voicevote.labels import interpret
from voicevote.publication import files, layouts


def run(
    manifest: Path,
    predictions: Path,
    people: Path,
    choices: Path,
    tables: Sequence[Path],
    text: Path,
    name: str,
    system: str,
    metric: str,
    seed: int,
    labels: Mapping[str, Any],
    centres: Sequence[Path] = (),
    checks: Sequence[Path] = (),
    baselines: Sequence[str] | None = None,
    by: Sequence[str] | None = None,
    quotes: str = "",
) -> None:
    """`baselines` and `by` name the columns to predict from and to group by, if the user did."""
    corpus, about = pd.read_parquet(manifest), parquet.about(predictions)
    check(baselines, by, [name.removeprefix("listed_") for name in corpus.columns.drop(OWN)])
    meaning = interpret(about["labels"], labels)
    rows, persons = pd.read_parquet(predictions), pd.read_parquet(people)
    recordings = Trial.of(rows, meaning, seed)
    trials = {"": recordings} | ({PERSON: Trial.of(persons, meaning, seed)} if len(persons) else {})
    unit, main = list(trials.items())[-1]
    headline = unit + metric

    scored = [summary.summarise(trial, prefix) for prefix, trial in trials.items()]
    overall, folds = (pd.concat(parts, ignore_index=True) for parts in zip(*scored, strict=True))
    overall["headline"] = overall.metric == headline
    groups = covariates.groups(corpus.set_index("utterance").loc[recordings.cases.utterance], by)
    means = {p.stem: dict(pd.read_parquet(p).itertuples(index=False)) for p in centres}
    numbers = {
        "summary": overall,
        "folds": folds,
        "classes": summary.by_class(main, unit),
        "speakers": summary.by_speaker(recordings),
        "groups": summary.by_group(trials, groups, metric),
        "confounds": confounds.score(corpus, baselines, main, unit),
        "selection": pd.read_parquet(choices),
        "ensemble": ensemble.diagnostics(recordings),
        "targets": ensemble.curve(main, headline),
        "distortion": ensemble.distortion(recordings, means),
    }
    grave = [note for note in about["notes"] if WARNING in note]
    warnings = [*grave, *confounds.warnings(numbers["confounds"], unit, len(set(main.truth)))]
    notes = [*caveats.notes(recordings), *(note for note in about["notes"] if note not in grave)]
    sizes = [
        words.count(rows.utterance.nunique(), "test recording"),
        words.count(rows.speaker.nunique(), "speaker"),
        words.count(rows.fold.nunique(), "fold"),
    ]
    described = {
        "name": name,
        "subtitle": f"{', '.join(sizes)}; {system}",
        "headline": headline,
        "quotes": quotes,
        "labels": meaning._asdict(),
        "warnings": warnings,
        "notes": notes,
    }
    experiment = layouts.Experiment.of(overall, folds, described)
    plain = {
        key: layouts.Table(table.assign(synthetic=experiment.synthetic), [])
        for key, table in numbers.items()
    }
    files.write(tables, plain | layouts.tables([experiment]), **described)

    title = f"{experiment.title}: {described['subtitle']}"
    sections = [
        display.render(
            overall, headline, title, [*words.choices(numbers["selection"]), *warnings, *notes]
        ),
        *(display.render_check(pd.read_parquet(c), parquet.about(c)["notes"]) for c in checks),
    ]
    atomic.write_text(text, "\n".join(filter(None, sections)))
