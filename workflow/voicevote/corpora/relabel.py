"""Rename, merge and leave out labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from voicevote.corpora.base import Entry, LeftOut, Recording


def apply(
    entries: Sequence[Entry], wanted: Mapping[str, str | None], usual: Mapping[str, str | None]
) -> Iterator[Entry]:
    """`wanted` may name a label as the corpus has it, or as the format's `usual` renames it."""
    found = {e.label: usual.get(e.label, e.label) for e in entries if isinstance(e, Recording)}
    known = sorted({*found, *filter(None, found.values())})
    for name in wanted:
        if known and name not in known:
            yield (
                f"corpus.relabel: there is no label {name!r}, only {', '.join(map(repr, known))}; "
                "put labels such as 01 and yes in quotes"
            )
    labels = {old: wanted.get(old, new and wanted.get(new, new)) for old, new in found.items()}
    for entry in entries:
        if not isinstance(entry, Recording) or (label := labels[entry.label]) == entry.label:
            yield entry
        else:
            yield replace(entry, label=label) if label else LeftOut(f"labelled {entry.label!r}")
