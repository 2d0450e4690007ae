"""List the corpus, check every recording, and give each its fold."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from voicevote import audio, listing, parquet, splits
from voicevote.columns import OWN
from voicevote.corpora import sounds
from voicevote.corpora.base import Recording
from voicevote.digests import code_digest, digest, file_digest
from voicevote.errors import refuse
from voicevote.parallel import in_threads, progress
from voicevote.store import Row, Shelf

SPANS = pa.list_(pa.list_(pa.float64()))


def run(
    manifest: Path,
    store: Path,
    corpus: Mapping[str, Any],
    split: Mapping[str, Any],
    seed: int,
    test_corpus: Mapping[str, Any] | None = None,
) -> None:
    recordings, folds, notes = listing.read(corpus, test_corpus, split, seed)
    facts, hashes = _examine(recordings, store)
    probes = pd.DataFrame(facts)
    table = pd.DataFrame(
        {
            "utterance": [r.utterance for r in recordings],
            "file": [str(r.file) for r in recordings],
            "speaker": [r.speaker for r in recordings],
            "label": [r.label for r in recordings],
            "fold": [folds[r.speaker] for r in recordings],
            "content": probes.content,
            "seconds": probes.seconds,
            "spans": pd.array([r.spans for r in recordings], pd.ArrowDtype(SPANS)),
        }
    )
    for name in recordings[0].columns:
        table[f"listed_{name}" if name in OWN else name] = [r.columns[name] for r in recordings]

    splits.check_overlaps(recordings, folds, hashes)  # now also in copies of a file
    copies = table[table.content.duplicated(keep=False)].groupby("content", sort=False)
    notes += [
        f"{sounds.listed(same.utterance)} are the same audio, and are kept." for _, same in copies
    ]
    if len(silent := table.utterance[probes.silent]):
        notes.append(f"Digital silence, kept: {sounds.listed(silent)}.")
    parquet.write(manifest, table, notes=[*notes, *_scarce(table)])


def _examine(recordings: Sequence[Recording], store: Path) -> tuple[list[audio.Facts], list[str]]:
    """Each recording's facts, and its file's digest. Only new bytes and new spans are decoded."""
    shelf = Shelf.of(store, "probes", code=code_digest(audio.__name__))
    files = list(dict.fromkeys(recording.file for recording in recordings))
    hashed = progress(in_threads(_hash, files), "Reading files", len(files))
    hashes = dict(zip(files, hashed, strict=True))
    keys = [digest(hashes[recording.file], recording.spans) for recording in recordings]
    found: dict[int, audio.Facts | str] = {}

    def new() -> Iterator[Row]:
        todo = [place for place, key in enumerate(keys) if key not in shelf]
        results = in_threads(sounds.examine, (recordings[place] for place in todo))
        for place, facts in zip(
            todo, progress(results, "Checking recordings", len(todo)), strict=True
        ):
            found[place] = facts
            if not isinstance(facts, str):
                yield {"key": keys[place], **facts._asdict()}

    shelf.add(new())  # stored as they come, so that a killed job keeps them
    stored = {
        row.pop("key"): audio.Facts(**row) for row in shelf.read(filter(shelf.__contains__, keys))
    }
    results = [stored.get(key) or found[place] for place, key in enumerate(keys)]
    refuse("The corpus", list(sounds.problems(recordings, results)))
    return [stored[key] for key in keys], [hashes[recording.file] for recording in recordings]


def _hash(file: Path) -> str:
    """Empty for a file that cannot be read, which decoding then explains."""
    try:
        return file_digest(file)
    except OSError:
        return ""


def _scarce(table: pd.DataFrame) -> Iterator[str]:
    """Notes on labels that some fold cannot learn, or cannot calibrate on a held-out speaker."""
    speakers = pd.DataFrame(
        {
            fold: table[~table.fold.isin(splits.untrained(fold))].groupby("label").speaker.nunique()
            for fold in splits.tested(table.fold)
        },
        index=sorted(set(table.label)),
    ).fillna(0)
    for label, counts in speakers.iterrows():
        if len(folds := counts.index[counts == 0]):
            yield f"No training speaker has {label!r} in fold {sounds.listed(folds)}: it is missed."
        if len(folds := counts.index[counts == 1]):
            yield (
                f"One training speaker has {label!r} in fold {sounds.listed(folds)}: "
                "its probability cannot be calibrated, and is likely to be too low."
            )
