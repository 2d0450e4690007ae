"""A Kaldi data directory, with a file of each utterance's label."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from voicevote.corpora import table, times
from voicevote.corpora.base import SEXES, Entry, LeftOut, Note, Recording, Span, plain
from voicevote.errors import WARNING, InputError, refuse

LABEL_FILES = ("utt2label", "utt2class", "utt2emo", "utt2emotion")


class Line(NamedTuple):
    origin: str
    value: str  # all that follows the key


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    encoding = settings["encoding"]
    audio, speakers = (_records(path / name, encoding) for name in ("wav.scp", "utt2spk"))
    label_file = settings.get("labels") or _label_file(path)
    labels = _records(label_file, encoding)
    segments, genders = (
        _records(file, encoding) if file.exists() else {}
        for file in (path / "segments", path / "spk2gender")
    )
    if commands := [line.origin for line in audio.values() if line.value.endswith("|")]:
        for origin in commands:
            yield f"{origin}: commands are never run; save its output as a file, and list that"
        return
    root = settings.get("root") or _root(path, audio)

    listed, used = segments or audio, set()
    for utterance, (origin, value) in listed.items():
        try:
            key, spans = _segment(value) if segments else (utterance, ())
        except ValueError as error:
            yield f"{origin}: {error}"
            continue
        used.add(key)
        needs = [(key, audio, "wav.scp"), (utterance, speakers, "utt2spk")]
        needs.append((utterance, labels, label_file.name))
        if lacking := [f"{name} has no {one}" for one, lines, name in needs if one not in lines]:
            yield f"{origin}: {' and '.join(lacking)}"
            continue
        speaker, label = speakers[utterance].value, labels[utterance].value
        gender = genders.get(speaker)
        columns = {"sex": SEXES.get(gender.value.casefold(), gender.value)} if gender else {}
        file = root / os.path.expanduser(audio[key].value)
        yield Recording(utterance, file, speaker, label, origin, columns=columns, spans=spans)

    for utterance, (origin, _) in speakers.items():
        if utterance not in listed:
            yield f"{origin}: {'segments' if segments else 'wav.scp'} has no {utterance}"
    yield from (LeftOut("in wav.scp with no segment") for _ in audio.keys() - used)
    yield from (LeftOut(f"only in {label_file.name}") for _ in labels.keys() - listed.keys())
    if unknown := sum(utterance == speaker for utterance, (_, speaker) in speakers.items()):
        yield Note(
            f"{WARNING}{unknown} of {len(speakers)} utterances are their own speaker in utt2spk. "
            "If one person spoke several, they are on both sides of a split and the scores are "
            "too high."
        )


def _records(file: Path, encoding: str) -> dict[str, Line]:
    records: dict[str, Line] = {}
    problems = []
    for origin, line in table.lines(file, encoding):
        key, *rest = line.split(maxsplit=1)
        if not rest:
            problems.append(f"{origin}: nothing follows {key}")
        elif (earlier := records.setdefault(key, Line(origin, rest[0]))).origin != origin:
            problems.append(f"{origin}: {key} is already listed ({earlier.origin})")
    refuse(f"The file {file}", problems)
    return records


def _segment(value: str) -> tuple[str, tuple[Span, ...]]:
    match value.split():
        case [key, start, end]:
            return key, times.spans(start, "" if plain(end) == "-1" else end)
        case _:
            raise ValueError("not the four fields utterance, recording, start and end")


def _label_file(path: Path) -> Path:
    found = [name for name in LABEL_FILES if (path / name).exists()]
    if len(found) != 1:
        has = " and ".join(found) or f"none of {', '.join(LABEL_FILES)}"
        raise InputError(f"{path} has {has}. Name the file of labels in corpus.labels.")
    return path / found[0]


def _root(path: Path, audio: Mapping[str, Line]) -> Path:
    """The recipe's working directory: the one likely folder that has the first relative path."""
    line = next((line for line in audio.values() if not line.value.startswith(("/", "~"))), None)
    if line is None:
        return path
    likely = [Path.cwd(), path, *path.parents]
    roots = {(root / line.value).resolve(): root for root in likely if (root / line.value).exists()}
    if len(roots) != 1:
        found = " or ".join(map(str, roots)) or "in no folder at or above the data or the run"
        raise InputError(
            f"{path}/{line.origin}: {line.value} is {found}. "
            "Name the folder that it starts from in corpus.root."
        )
    return roots.popitem()[1]
