"""Rename, merge and leave out labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from voicevote.corpora.base import Entry, LeftOut, Recording


def apply(
    entries: Sequence[Entry], wanted: Mapping[Any, str | None], usual: Mapping[str, str | None]
) -> Iterator[Entry]:
    """`wanted` may name a label as the corpus has it, or as the format's `usual` renames it."""
    # YAML reads bare keys as numbers or booleans, which a job's description spells as JSON does.
    names = {key if isinstance(key, str) else str(key).lower(): new for key, new in wanted.items()}
    found = {e.label: usual.get(e.label, e.label) for e in entries if isinstance(e, Recording)}
    known = sorted({*found, *filter(None, found.values())})
    for name in names:
        if known and name not in known:
            yield (
                f"corpus.relabel: there is no label {name!r}, only {', '.join(map(repr, known))}; "
                "put labels such as 01 and yes in quotes"
            )
    labels = {old: names.get(old, new and names.get(new, new)) for old, new in found.items()}
    for entry in entries:
        if not isinstance(entry, Recording) or (label := labels[entry.label]) == entry.label:
            yield entry
        else:
            yield replace(entry, label=label) if label else LeftOut(f"labelled {entry.label!r}")
