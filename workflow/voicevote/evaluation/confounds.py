"""How well the label can be told without hearing the speech: from age, sex, site or duration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from voicevote import fits, splits
from voicevote.classifiers import model
from voicevote.columns import DURATION
from voicevote.evaluation import BASELINE, covariates, metrics, predictions, summary, words
from voicevote.evaluation.metrics import Array
from voicevote.evaluation.trial import Mask, Trial

USUAL = ["age", "sex", "gender", "site"]
ALL = "all columns together"
COLUMNS = ["baseline", "metric", *summary.ESTIMATE, *summary.DIFFERENCE]
RIDGE = {"kind": "ridge", "c": 1.0}
MOST_FOLDS = 6
MOST_VALUES = 200
DECIMALS = 3  # of probabilities, so that the solver's error breaks no tie
KNOTS = [0.25, 0.5, 0.75]


def score(
    manifest: pd.DataFrame, names: Sequence[str] | None, trial: Trial, prefix: str
) -> pd.DataFrame:
    """A row per baseline and metric, with its difference from the trial's unconverted speech."""
    names = [*(n for n in USUAL if n in manifest), DURATION] if names is None else names
    # Where either side of a fixed split lacks a column, chance would be mistaken for its score.
    sides = manifest.fold.where(manifest.fold.isin([splits.TRAIN, splits.TEST]))
    names = [
        name
        for name in names
        for given in [covariates.text(manifest, name).notna()]
        if given.any() and given.groupby(sides).any().all()
    ]
    if not names:
        return pd.DataFrame(columns=COLUMNS)
    rows = pd.concat(_predict(_merged(manifest, trial.seed), names, bool(prefix), trial.seed))
    deaf = Trial.of(rows.assign(synthetic=False), trial.labels, trial.seed, trial.cases)
    speech = [system for system in trial.distinct.systems if system.converter == BASELINE]
    wanted = {prefix + name: metric for name, metric in metrics.applicable(trial.labels).items()}
    table = summary.overall(replace(deaf, systems=speech + deaf.systems), wanted)
    return table[table.converter != BASELINE].rename(columns={"converter": "baseline"})[COLUMNS]


def warnings(table: pd.DataFrame, prefix: str, classes: int) -> list[str]:
    """A sentence for each column that beats chance by more than its interval."""
    uar = table[(table.metric == f"{prefix}uar") & (table.ci_low > 1 / classes + 1e-9)]
    singles = uar[uar.baseline != ALL]
    return [
        f"Possible confound: {row.baseline}, without the speech, gives {words.metric(row.metric)} "
        f"{words.estimate(row.value, row.ci_low, row.ci_high)} where chance is "
        f"{words.number(1 / classes)}."
        for row in (singles if len(singles) else uar).itertuples()
    ]


def _merged(manifest: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Many small folds as a few stratified ones.

    Holding one person out leaves their label the rarer in their own group, so a column that says
    nothing would seem to say the opposite.
    """
    if manifest.fold.nunique() <= MOST_FOLDS:
        return manifest
    homes = splits.stratify(manifest.fold, manifest.label, splits.DEFAULT_FOLDS, seed)
    return manifest.assign(fold=manifest.fold.map(homes).astype(str))


def _predict(
    manifest: pd.DataFrame, names: Sequence[str], by_person: bool, seed: int
) -> Iterator[pd.DataFrame]:
    """Predictions from each column alone and from all together."""
    labels, codes = np.unique(manifest.label.to_numpy(str), return_inverse=True)
    speakers = manifest.speaker.to_numpy(str)
    values = {name: covariates.text(manifest, name) for name in names}
    measures = {name: covariates.numbers(column) for name, column in values.items()}
    for fold in splits.tested(manifest.fold):
        training, _, test = fits.parts(manifest, fold)
        designs = {
            f"{name} alone": _design(name, values[name], measures[name], manifest.speaker, training)
            for name in names
        }
        if len(designs) > 1:
            designs[ALL] = np.hstack(list(designs.values()))
        for name, whole in designs.items():
            design = whole[:, np.ptp(whole[training], axis=0) > 0]
            # A fit to nothing would echo the training labels' shares, and so the fold's own.
            shares = np.full((len(design), len(labels)), 1 / len(labels))
            told = test & design.any(axis=1)
            if told.any():
                rows = design[None, training], codes[training], speakers[training]
                fitted = model.fit(model.Speech(*rows, np.array([""])), None, RIDGE, seed).model
                shares[told] = fitted.predict(design[None, told], len(labels)).round(DECIMALS)
            cases, blocks = manifest[test], shares[None, test]
            if by_person:
                cases, blocks = predictions.of_people(cases, blocks)
            yield next(predictions.rows(cases, blocks, [name], list(labels), "uar", name, False))


def _design(
    name: str, values: pd.Series, measure: pd.Series | None, speakers: pd.Series, training: Mask
) -> Array:
    """Whether it is missing, which common value it is and, for a number, a bent line."""
    design = [values.isna()]
    if measure is None or not covariates.QUANTITY.search(name):
        common = covariates.shared(values[training], speakers[training])[:MOST_VALUES]
        design += [values == value for value in common]
    if measure is not None and measure[training].count():
        seen = measure[training]
        filled = measure.fillna(seen.median()).clip(seen.min(), seen.max())
        design += [filled, *((filled - knot).abs() for knot in seen.quantile(KNOTS))]
    return np.column_stack(design).astype(np.float32)
