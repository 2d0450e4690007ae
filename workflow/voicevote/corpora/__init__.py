"""Corpus formats. They only list files, so Snakemake can read a corpus while it plans a run."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, cast

from voicevote import limits
from voicevote.corpora import checks, relabel
from voicevote.corpora.base import Corpus, Entry, LeftOut, Note, Recording
from voicevote.errors import InputError, refuse

FORMATS = {
    "demo": "voicevote.corpora.folders",
    "csv": "voicevote.corpora.csv",
    "folders": "voicevote.corpora.folders",
    "kaldi": "voicevote.corpora.kaldi",
    "ravdess": "voicevote.corpora.ravdess",
    "emodb": "voicevote.corpora.emodb",
    "cremad": "voicevote.corpora.cremad",
    "minsk-als": "voicevote.corpora.minsk_als",
    "iemocap": "voicevote.corpora.iemocap",
    "adress": "voicevote.corpora.adress",
    "als-tdi": "voicevote.corpora.als_tdi",
}
PATHS = ("path", "labels", "root", "lists")
# Settings that only some formats read: the value that asks for nothing, and those formats.
PARTICULAR: dict[str, tuple[object, list[str]]] = {
    "columns": ({role: role for role in ("file", "speaker", "label")}, ["csv"]),
    "labels": (None, ["kaldi", "adress"]),
    "root": (None, ["kaldi"]),
    "lists": (None, ["als-tdi"]),
    "interviewer": ("keep", ["adress"]),
}


def load(settings: Mapping[str, Any]) -> tuple[list[Recording], list[str]]:
    """The recordings in a fixed order, and notes; or an error that lists what is wrong."""
    recordings, notes, problems = survey(settings)
    refuse(subject(settings), problems)
    return recordings, notes


def subject(settings: Mapping[str, Any]) -> str:
    return f"The corpus {_located(settings, 'path')}"


def survey(settings: Mapping[str, Any]) -> tuple[list[Recording], list[str], list[str]]:
    """As `load`, but the problems come last, so that the caller can look for more."""
    refuse("The config", list(_ignored(settings)))
    settings = {**settings, **{key: _located(settings, key) for key in PATHS if key in settings}}
    module = import_module(FORMATS[settings["format"]])
    entries = list(
        islice(cast(Corpus, module).read(settings["path"], settings), limits.RECORDINGS + 1)
    )
    if len(entries) > limits.RECORDINGS:
        raise InputError(
            f"{subject(settings)} has over {limits.RECORDINGS:,} recordings, the limit."
        )
    entries = list(
        relabel.apply(
            [*map(_composed, entries)], settings["relabel"], getattr(module, "RELABEL", {})
        )
    )
    recordings = [entry for entry in entries if isinstance(entry, Recording)]
    problems = list(dict.fromkeys(entry for entry in entries if isinstance(entry, str)))
    for check in (checks.missing, checks.repeated, checks.respelled, checks.too_many):
        problems += check(recordings)
    notes = _notes(entries)
    if not problems and (problems := list(checks.too_small(recordings))):
        problems += notes  # which may say where the rest went
    if prefix := settings["prefix"]:
        recordings = [replace(r, speaker=prefix + r.speaker) for r in recordings]
    return sorted(recordings, key=lambda recording: recording.utterance), notes, problems


def archive(settings: Mapping[str, Any]) -> dict[str, str]:
    """The `url` and `md5` of the archive that stands in for a local copy."""
    official = import_module(FORMATS[settings["format"]]).ARCHIVE
    return {key: settings.get(key, value) for key, value in official.items()}


def _ignored(settings: Mapping[str, Any]) -> Iterator[str]:
    for key, (idle, formats) in PARTICULAR.items():
        if settings.get(key, idle) != idle and settings["format"] not in formats:
            yield f"corpus.{key} is for {' and '.join(formats)}, and not for {settings['format']}"


def _located(settings: Mapping[str, Any], key: str) -> Path:
    """From the working directory. A file of labels may also be named from the corpus's folder."""
    places = [Path(os.path.expanduser(settings[key])).absolute()]
    if key == "labels":
        places.append(_located(settings, "path") / settings[key])
    for place in places:
        if place.exists():
            return place
    raise InputError(f"corpus.{key}: {places[0]} does not exist.")


def _composed(entry: Entry) -> Entry:
    """macOS writes é as e and an accent, and a keyboard as one letter."""
    if not isinstance(entry, Recording) or (entry.speaker + entry.label).isascii():
        return entry
    speaker, label = (unicodedata.normalize("NFC", text) for text in (entry.speaker, entry.label))
    return replace(entry, speaker=speaker, label=label)


def _notes(entries: Sequence[Entry]) -> list[str]:
    notes = list(dict.fromkeys(entry.text for entry in entries if isinstance(entry, Note)))
    if counts := Counter(entry.kind for entry in entries if isinstance(entry, LeftOut)):
        listed = "; ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
        notes.append(f"Recordings left out: {listed}.")
    return notes
