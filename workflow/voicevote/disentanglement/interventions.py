"""The metrics that hold one factor still, and ask whether the latents show which.

Rows that agree on a factor are drawn from the table, so the other factors must vary freely in it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression

from voicevote.disentanglement.sample import Levels, Matrix, Names, Sample

BATCH = 64
EXAMPLES = (10_000, 5_000)  # to fit on and to test on
CELLS = 4_000_000  # drawn at a time
DEAD = 0.05  # a standard deviation


def z_diff(latents: Any, factors: Any, categorical: Names = ()) -> float:
    """The β-VAE score (Higgins et al. 2017). Chance is 1 / F."""

    def differences(latents: Matrix, alike: Callable[[Levels], Levels], rows: Levels) -> Matrix:
        return np.asarray(np.abs(latents[rows] - latents[alike(rows)]).mean(axis=1))

    fit, test = _examples(Sample.of(latents, factors, categorical), differences)
    return float(LogisticRegression(max_iter=1000).fit(*fit).score(*test))


def factor_vae(latents: Any, factors: Any, categorical: Names = ()) -> float:
    """The FactorVAE score (Kim and Mnih 2018), or NaN if no latent varies enough to vote."""
    sample = Sample.of(latents, factors, categorical)
    deviations = sample.latents.std(axis=0)
    if not (alive := deviations >= DEAD).any():
        return np.nan

    def stillest(latents: Matrix, alike: Callable[[Levels], Levels], rows: Levels) -> Matrix:
        variances = latents[alike(rows[:, :1].repeat(BATCH, axis=1))].var(axis=1)
        return np.asarray(variances.round(12).argmin(axis=1))

    voting = sample._replace(latents=sample.latents[:, alive])
    (votes, taught), (asked, truth) = _examples(voting, stillest, standardise=True)
    counts = np.zeros((alive.sum(), len(sample.categorical)))
    np.add.at(counts, (votes, taught), 1)
    return float(np.mean(counts.argmax(axis=1)[asked] == truth))


def _examples(
    sample: Sample,
    describe: Callable[[Matrix, Callable[[Levels], Levels], Levels], Matrix],
    standardise: bool = False,
) -> list[tuple[Any, Levels]]:
    """For the fit and the test, descriptions of batches of rows, and the factor that each held."""
    rng, (fit, test, _) = np.random.default_rng(0), sample.split()
    scale = np.r_[fit.latents, test.latents].std(axis=0) if standardise else 1
    parts = []
    for part, total in zip((fit, test), EXAMPLES, strict=True):
        latents, count = part.latents / scale, total // len(part.categorical)
        described = [
            describe(latents, alike, rows)
            for alike in (_partners(levels, rng) for levels in part.levels.T)
            for rows in np.array_split(
                rng.integers(len(latents), size=(count, BATCH)),
                1 + count * BATCH * latents.shape[1] // CELLS,
            )
        ]
        parts.append((np.concatenate(described), np.arange(len(part.categorical)).repeat(count)))
    return parts


def _partners(levels: Levels, rng: np.random.Generator) -> Callable[[Levels], Levels]:
    """From rows to random ones of the same level."""
    grouped, sizes = np.argsort(levels, kind="stable"), np.bincount(levels)
    starts = sizes.cumsum() - sizes
    return lambda rows: grouped[starts[levels[rows]] + rng.integers(sizes[levels[rows]])]
