"""The manifest's further columns, which are text, as numbers and as groups of speakers."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from voicevote.columns import OWN, stored
from voicevote.corpora.base import BLANK

UNKNOWN, OTHER = "(not given)", "(other)"
QUANTITY = re.compile(r"(\b|_)(age|mmse|duration)(\b|_)", re.IGNORECASE)
USUAL = re.compile(r"(\b|_)(sex|gender|age|mmse|site|session)(\b|_)")
MOST_GROUPS = 12
CROWD = 5  # speakers, among whom a value such as a surname no longer points to anyone
MOSTLY = 0.8


def text(manifest: pd.DataFrame, name: str) -> pd.Series:
    """In lower case, and missing where it is blank."""
    values = manifest[stored(name)].astype(str).str.strip().str.casefold()
    return values.mask(values.isin(BLANK))


def numbers(values: pd.Series) -> pd.Series | None:
    """If the values are mostly numbers, such as `63`, `63,5`, `63 years` or `90+`."""
    digits = values.str.extract(r"^[<>≤≥=~ ]*(-?\d+(?:[.,]\d+)?)\D*$", expand=False)
    found = pd.to_numeric(digits.str.replace(",", "."))
    return found if found.count() > MOSTLY * values.count() else None


def shared(values: pd.Series, speakers: pd.Series, fewest: int = 2) -> pd.Index:
    """The values that at least so many speakers have, commonest first."""
    counts = speakers.groupby(values).nunique().sort_values(ascending=False, kind="stable")
    return counts.index[counts >= fewest]


def groups(manifest: pd.DataFrame, chosen: Sequence[str] | None) -> pd.DataFrame:
    """A categorical column for each of the chosen, or else for each that groups the speakers."""
    names = [n for n in manifest if n not in OWN and not n.startswith("listed_")]
    found = {}
    for name in names if chosen is None else [name.strip().casefold() for name in chosen]:
        values = text(manifest, name)
        usual = chosen or USUAL.search(name)
        common = shared(values, manifest.speaker, 2 if usual else CROWD)[:MOST_GROUPS]
        grouped = values.isin(common).sum() > MOSTLY * values.count()
        measure = numbers(values)
        if measure is not None and usual and not grouped and measure.nunique() > 3:
            found[name] = _thirds(measure)
        elif chosen:
            found[name] = _categories(values, values.value_counts().index[:MOST_GROUPS])
        elif grouped and len(common) > 1:
            found[name] = _categories(values, common)
    return pd.DataFrame(found, manifest.index)


def _categories(values: pd.Series, kept: pd.Index) -> pd.Series:
    named = values.where(values.isin(kept) | values.isna(), OTHER).fillna(UNKNOWN)
    order = sorted(set(kept) - {OTHER, UNKNOWN}, key=lambda v: (len(v) * v.isdigit(), v))
    return named.astype(pd.CategoricalDtype([*order, OTHER, UNKNOWN]))


def _thirds(measure: pd.Series) -> pd.Series:
    decimals = 1 - int(np.floor(np.log10(measure.max() - measure.min())))
    edges = sorted(set(measure.quantile([1 / 3, 2 / 3]).round(decimals)))
    names = [
        f"under {edges[0]:.12g}",
        *(f"{low:.12g} to under {high:.12g}" for low, high in pairwise(edges)),
        f"{edges[-1]:.12g} and over",
    ]
    bins = pd.cut(measure, [-np.inf, *edges, np.inf], right=False, labels=names)
    return bins.cat.add_categories(UNKNOWN).fillna(UNKNOWN)
