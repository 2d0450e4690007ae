"""Corpus formats. They only list files, so Snakemake can read a corpus while it plans a run."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from voicevote.corpora.base import Corpus, Recording
from voicevote.errors import InputError, refuse

FORMATS = {
    "demo": "voicevote.corpora.folders",
    "csv": "voicevote.corpora.csv",
    "folders": "voicevote.corpora.folders",
    "ravdess": "voicevote.corpora.ravdess",
    "emodb": "voicevote.corpora.emodb",
    "minsk-als": "voicevote.corpora.minsk_als",
}


def read(path: Path, settings: Mapping[str, Any]) -> list[Recording]:
    """The corpus's recordings in a fixed order, or an error that lists what is wrong with them."""
    if not path.exists():
        raise InputError(f"corpus.path: {path.absolute()} does not exist.")
    corpus = cast(Corpus, import_module(FORMATS[settings["format"]]))
    entries = list(corpus.read(path.absolute(), settings))
    recordings = [entry for entry in entries if isinstance(entry, Recording)]
    problems = [entry for entry in entries if isinstance(entry, str)]
    problems += [*_missing(recordings), *_repeated(recordings), *_respelled(recordings)]
    refuse(f"The corpus {path}", problems or list(_too_small(recordings)))
    return sorted(recordings, key=lambda recording: recording.utterance)


def archive(settings: Mapping[str, Any]) -> dict[str, str]:
    """The `url` and `md5` of the archive that stands in for a local copy."""
    official = import_module(FORMATS[settings["format"]]).ARCHIVE
    return {key: settings.get(key, value) for key, value in official.items()}


def _missing(recordings: Sequence[Recording]) -> Iterator[str]:
    for recording in recordings:
        if re.search("[\udc80-\udcff]", str(recording.file)):
            yield f"{str(recording.file)!a}: the name is not UTF-8 text; rename the file"
        elif not recording.file.is_file():
            yield f"{recording.origin}: there is no file {recording.file}"


def _repeated(recordings: Sequence[Recording]) -> Iterator[str]:
    first: dict[str, Recording] = {}
    for recording in recordings:
        if (earlier := first.setdefault(recording.utterance, recording)) is not recording:
            yield f"{recording.origin}: {recording.utterance} is already listed ({earlier.origin})"


def _respelled(recordings: Sequence[Recording]) -> Iterator[str]:
    """`Happy` beside `happy` would split a class, and `7` beside `7.0` leak a speaker."""
    for field in ("label", "speaker"):
        origins: dict[str, str] = {}
        for recording in recordings:
            origins.setdefault(getattr(recording, field), recording.origin)
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for value, origin in origins.items():
            plain = re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", value).casefold().strip())
            spellings[plain][value] = origin
        for places in spellings.values():
            if len(places) > 1:
                listed = " and ".join(f"{value!r} ({origin})" for value, origin in places.items())
                yield f"the {field}s {listed} seem to be the same, spelt in different ways"


def _too_small(recordings: Sequence[Recording]) -> Iterator[str]:
    if not recordings:
        yield "it holds no recordings"
    for field in ("label", "speaker"):
        if len(values := {getattr(recording, field) for recording in recordings}) == 1:
            yield f"it has only one {field}, {values.pop()!r}, and needs at least two"
