"""List the corpus, check every recording, and give each its fold."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import tee
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from voicevote import audio, listing, parquet, splits
from voicevote.columns import OWN
from voicevote.corpora.base import Recording
from voicevote.digests import code_digest, digest, file_digest
from voicevote.errors import InputError, refuse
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
    probes = pd.DataFrame(_probe(recordings, store))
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

    copies = table[table.content.duplicated(keep=False)].groupby("content", sort=False)
    refuse(
        "The corpus",
        [
            f"{_listed(same.utterance)} are the same audio under different speakers, "
            "which would put it on both sides of a split"
            for _, same in copies
            if same.speaker.nunique() > 1
        ],
    )
    splits.check_overlaps(recordings, folds, probes.bytes)  # now also in copies of a file
    notes += [f"{_listed(same.utterance)} are the same audio, and are kept." for _, same in copies]
    if len(silent := table.utterance[probes.silent]):
        notes.append(f"Digital silence, kept: {_listed(silent)}.")
    parquet.write(manifest, table, notes=[*notes, *_scarce(table)])


def _probe(recordings: Sequence[Recording], store: Path) -> list[Row]:
    """Each recording's digests and duration. Only new bytes and new spans are decoded."""
    shelf = Shelf.of(store, "probes", code=code_digest(audio.__name__))
    files = list(dict.fromkeys(recording.file for recording in recordings))
    hashed = progress(in_threads(_hash, files), "Reading files", len(files))
    hashes = dict(zip(files, hashed, strict=True))

    def probe(recording: Recording) -> Row | str:
        if isinstance(hashed := hashes[recording.file], OSError):
            return str(hashed)
        if (key := digest(hashed, recording.spans)) in shelf:
            return {"key": key}
        try:
            samples, rate = audio.decode(audio.Source(recording.file, recording.spans))
        except (InputError, OSError) as error:
            return f"{recording.origin}: {error}" if recording.spans else str(error)
        content, seconds = audio.identify(samples, rate), len(samples) / rate
        return {"key": key, "content": content, "seconds": seconds, "silent": not samples.any()}

    probed = progress(in_threads(probe, recordings), "Checking recordings", len(recordings))
    storing, kept = tee(probed)  # stored as they come, so that a killed job keeps them
    shelf.add(row for row in storing if not isinstance(row, str) and "content" in row)
    results = list(kept)
    rows = [result for result in results if not isinstance(result, str)]
    refuse("The corpus", [result for result in results if isinstance(result, str)])
    stored = {row["key"]: row for row in shelf.read(row["key"] for row in rows)}
    pairs = zip(rows, recordings, strict=True)
    return [{**stored[row["key"]], "bytes": hashes[r.file]} for row, r in pairs]


def _hash(file: Path) -> str | OSError:
    try:
        return file_digest(file)
    except OSError as error:
        return error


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
            yield f"No training speaker has {label!r} in fold {_listed(folds)}: it is missed."
        if len(folds := counts.index[counts == 1]):
            yield (
                f"One training speaker has {label!r} in fold {_listed(folds)}: "
                "its probability cannot be calibrated, and is likely to be too low."
            )


def _listed(names: pd.Series, most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
