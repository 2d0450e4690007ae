"""ADReSS 2020 (Luz et al. 2020): a picture description per speaker, with its own test set."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from voicevote.corpora import chat, table
from voicevote.corpora.base import (
    BLANK,
    SEXES,
    Entry,
    LeftOut,
    Note,
    Recording,
    files,
    is_audio,
    plain,
)
from voicevote.errors import InputError

FULL, CHUNKS = "Full_wave_enhanced_audio", "Normalised_audio-chunks"
GROUPS = {"cc": "control", "cd": "dementia"}
LABELS = {"0": "control", "1": "dementia"}
TEST = "test"
TEST_TABLES = ("meta_data_test.txt", "meta_data.txt", "test_results.txt")

Named = Mapping[str, list[Path]]  # the files that are not audio, by name


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    named: dict[str, list[Path]] = defaultdict(list)
    groups: dict[str, list[tuple[Path, str]]] = {group: [] for group in (*GROUPS, TEST)}
    for file, name in files(path):
        if not is_audio(file):
            named[file.name].append(file)
        elif CHUNKS in file.parts[-3:]:
            yield LeftOut("in Normalised_audio-chunks, which are cut from the full recordings")
        elif file.parent.name == FULL:
            groups[TEST].append((file, name))
        elif file.parent.name in GROUPS and file.parent.parent.name == FULL:
            groups[file.parent.name].append((file, name))
        else:
            yield f"{name}: not inside {FULL}/, or its cc/ or cd/"

    if "labels" in settings and not groups[TEST]:
        yield f"corpus.labels is given, but there are no test recordings in a folder {FULL}/"
    entries = [
        entry
        for group, audio in groups.items()
        if audio
        for entry in _described(group, audio, named, settings)
    ]
    yield from _participants(entries, named) if settings["interviewer"] == "drop" else entries


def _described(
    group: str, audio: Sequence[tuple[Path, str]], named: Named, settings: Mapping[str, Any]
) -> Iterator[Entry]:
    """The recordings of `cc`, `cd` or the test set, with what its table says of them."""
    if group == TEST:
        source = settings.get("labels") or _test_table(named, settings["encoding"])
        rows = table.keyed(source, settings["encoding"], "id", "label")
    else:
        source = _only(named, f"{group}_meta_data.txt")
        rows = table.keyed(source, settings["encoding"], "id")
    for speaker in sorted(rows.keys() - {file.stem for file, _ in audio}):
        yield f"{rows[speaker][0]}: {speaker} has no recording among the {group} speakers"
    for file, name in audio:
        if file.stem not in rows:
            yield f"{name}: {source.name} has no row for {file.stem}"
            continue
        origin, row = rows[file.stem]
        if not (label := GROUPS.get(group) or LABELS.get(plain(row["label"]))):
            yield f"{origin}: the label is {row['label']!r}, not 0 or 1"
            continue
        age, gender, mmse = (_known(row.get(column, "")) for column in ("age", "gender", "mmse"))
        columns = {"sex": SEXES.get(gender.casefold(), ""), "age": age, "mmse": mmse}
        if gender and not columns["sex"]:
            yield Note(
                f"{source.name} gives gender as a code whose meaning is not certain, so its "
                "speakers' sex is left empty. Write male and female there to have it."
            )
        fold = TEST if group == TEST else "train"
        yield Recording(file.stem, file, file.stem, label, name, fold, columns)


def _test_table(named: Named, encoding: str) -> Path:
    """The table of a usual name that has labels. The one sent out for the challenge has none."""
    labels = {}
    for file in (file for name in TEST_TABLES for file in named.get(name, [])):
        with suppress(table.MissingColumnError):
            rows = table.keyed(file, encoding, "id", "label")
            labels[file] = {speaker: plain(row["label"]) for speaker, (_, row) in rows.items()}
    if not labels:
        raise InputError(
            f"The test speakers have no labels: no {' or '.join(TEST_TABLES)} in the corpus has "
            "the columns ID and Label. Name the file that has them in corpus.labels."
        )
    first, *others = labels
    if differing := [str(file) for file in others if labels[file] != labels[first]]:
        raise InputError(
            f"{first} and {' and '.join(differing)} give the test speakers different labels. "
            "Name the right one in corpus.labels."
        )
    return first


def _participants(entries: Sequence[Entry], named: Named) -> Iterator[Entry]:
    untimed = 0
    for entry in entries:
        if not isinstance(entry, Recording):
            yield entry
            continue
        transcript = _only(named, f"{entry.speaker}.cha")
        speech = chat.participant(transcript)
        untimed += speech.untimed
        if speech.spans:
            yield replace(entry, spans=speech.spans)
        else:
            yield f"{transcript}: no *PAR turn has a time mark and is free of other speakers"
    if untimed:
        yield Note(f"Turns that have no time mark, and so cannot be kept or cut: {untimed}.")


def _only(named: Named, name: str) -> Path:
    if len(found := named.get(name, [])) != 1:
        listed = " and ".join(map(str, found)) or "none"
        raise InputError(f"The folder in corpus.path must hold one {name}, but has {listed}.")
    return found[0]


def _known(cell: str) -> str:
    return "" if cell.casefold() in BLANK else cell
