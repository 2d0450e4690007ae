"""Latents and factors, checked, and put in an order that depends only on their values."""

import hashlib
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from voicevote.errors import InputError, refuse

Matrix = NDArray[np.float64]
Levels = NDArray[np.intp]
Names = Collection[int | str]

BINS = 20
ROWS_A_LEVEL = 10
FEWEST_ROWS = 30
MOST_LEVELS = 1000


class Sample(NamedTuple):
    latents: Matrix
    values: Matrix  # of the factors; a category's is its level
    levels: Levels  # the factors as numbers from 0, in bins if they are continuous
    categorical: list[bool]

    @classmethod
    def of(cls, latents: Any, factors: Any, categorical: Names = ()) -> Sample:
        try:
            codes, table = np.asarray(latents, float), pd.DataFrame(factors).infer_objects()
        except (TypeError, ValueError) as error:
            raise InputError(f"The latents and factors must be two tables: {error}") from error
        refuse("The latents and factors", list(_problems(codes, table, categorical)))
        kinds = [
            table[name].dtype.kind not in "iuf" or bool({place, name} & set(categorical))
            for place, name in enumerate(table)
        ]
        levels = np.column_stack(
            [_levels(table[name], kind) for name, kind in zip(table, kinds, strict=True)]
        )
        values = [levels[:, n] if kinds[n] else table[name] for n, name in enumerate(table)]
        return cls(codes + 0.0, np.column_stack(values) + 0.0, levels, kinds)  # and so no -0.0

    def split(self) -> tuple[Sample, Sample, Levels]:
        """Two thirds to fit on and a third to test on, and each latent's place in those.

        Trees break ties by the order of their columns, so that is made the same as well. Rows
        that are the same stay on one side, or a predictor could pass by memory.
        """
        rows = np.c_[np.sort(self.latents, axis=1), self.values]
        _, kinds = np.unique(rows, axis=0, return_inverse=True)
        order = np.random.default_rng(0).permutation(kinds.max() + 1)[kinds]
        keys = [
            hashlib.sha256(column[np.lexsort((column, order))].tobytes()).digest()
            for column in self.latents.T
        ]
        columns = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        latents = self.latents[:, columns]
        ranked = np.lexsort((*latents.T, order))
        # In a table of few kinds of row, the test rows would be of kinds that were never seen.
        repeated = kinds.max() < len(kinds) / ROWS_A_LEVEL
        tested = (np.arange(len(ranked)) if repeated else order[ranked]) % 3 == 0
        fit, test = (
            Sample(latents[part], self.values[part], self.levels[part], self.categorical)
            for part in (ranked[~tested], ranked[tested])
        )
        return fit, test, np.argsort(columns)


def _problems(latents: Matrix, factors: pd.DataFrame, categorical: Names) -> Iterator[str]:
    if latents.ndim != 2 or len(latents) != len(factors):
        yield f"their shapes are {latents.shape} and {factors.shape}, and not N x L and N x F"
        return
    if min(latents.shape[1], factors.shape[1]) < 2 or len(latents) < FEWEST_ROWS:
        yield (
            f"there are {latents.shape[1]} latents, {factors.shape[1]} factors and {len(latents)} "
            f"rows, and there must be at least 2, 2 and {FEWEST_ROWS}"
        )
    if factors.columns.has_duplicates:
        yield "two factors have the same name"
        return
    if len(places := np.argwhere(~np.isfinite(latents))):
        yield "row {} of latent {} is not a finite number".format(*places[0])
    for name in set(categorical) - {*factors, *range(factors.shape[1])}:
        yield f"{name!r} is listed as categorical, but is not a factor"
    for name, column in factors.items():
        if (missing := column.isna() | column.isin([np.inf, -np.inf])).any():
            yield f"row {missing.argmax()} of the factor {name!r} has no value"
        elif column.nunique() == 1:
            yield f"the factor {name!r} has only one value"


def _levels(column: pd.Series, categorical: bool) -> Levels:
    """A number is continuous if it has many values, unless they are whole and each is common."""
    levels, values = pd.factorize(column.astype(str) if categorical else column, sort=True)
    if categorical:
        if len(values) > min(MOST_LEVELS, len(column) // 2):
            raise InputError(
                f"The factor {column.name!r} has {len(values)} categories in {len(column)} rows. "
                f"At most {MOST_LEVELS} are taken, with two rows each on average."
            )
        return np.asarray(levels)
    common = len(values) <= min(MOST_LEVELS, len(column) / ROWS_A_LEVEL)
    if len(values) <= BINS or (common and (values % 1 == 0).all()):
        return np.asarray(levels)
    bins = (column.rank(method="average") - 0.5) * BINS // len(column)
    return np.asarray(pd.factorize(bins, sort=True)[0])
