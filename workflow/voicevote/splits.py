"""Speaker-disjoint folds: the user's own, or label-stratified ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from voicevote.corpora.base import Recording, plain
from voicevote.digests import digest
from voicevote.errors import InputError, refuse

DEFAULT_FOLDS = 5
TRAIN, VAL, TEST = "train", "val", "test"
ROLES = {
    **dict.fromkeys(["train", "training"], TRAIN),
    **dict.fromkeys(["val", "valid", "validation", "dev", "devel", "development"], VAL),
    **dict.fromkeys(["test", "testing"], TEST),
}


def assign(recordings: Sequence[Recording], split: Mapping[str, Any], seed: int) -> dict[str, str]:
    """Each speaker's fold: an id, or `train`, `val` or `test` in a fixed split."""
    if "column" in split:
        folds = _given(recordings, _column(recordings, split, "column"), split["column"])
    elif not split and len({r.fold for r in recordings}) > 1:
        folds = _given(recordings, [recording.fold for recording in recordings])
    else:
        folds = _dealt(recordings, split, seed)
    refuse("The split", _untrainable(recordings, folds))
    return folds


def stratify(
    speakers: Iterable[str], labels: Iterable[Any], count: int, seed: int
) -> dict[str, int]:
    """Deal speakers, largest first, each to the fold that has least of their labels so far."""
    pairs = Counter(zip(speakers, labels, strict=True))
    totals: Counter[Any] = Counter()
    for (_, label), number in pairs.items():
        totals[label] += number
    shares: dict[str, dict[Any, float]] = defaultdict(dict)
    for (speaker, label), number in sorted(pairs.items()):
        shares[speaker][label] = number / totals[label]

    held: list[dict[Any, float]] = [defaultdict(float) for _ in range(count)]
    folds = {}
    for speaker in sorted(
        shares, key=lambda s: (-round(sum(shares[s].values()), 9), digest(seed, s))
    ):
        own = shares[speaker].items()
        costs = [
            (sum(fold[label] * share for label, share in own), sum(fold.values())) for fold in held
        ]
        folds[speaker] = costs.index(min(costs))
        for label, share in own:
            held[folds[speaker]][label] += share
    return folds


def tested(folds: Iterable[str]) -> list[str]:
    """The folds that are tested on, with numbers in their natural order."""
    names = set(folds)
    return [TEST] if names & {TRAIN, TEST} else sorted(names, key=lambda name: (len(name), name))


def untrained(fold: str) -> list[str]:
    """The folds that are not trained on while this one is tested."""
    return [TEST, VAL] if fold == TEST else [fold]


def check_targets(targets: int | Iterable[str], speakers: Iterable[str]) -> None:
    unknown = [] if isinstance(targets, int) else sorted(set(targets) - set(speakers))
    refuse("The config", [f"targets: the corpus has no speaker {name!r}" for name in unknown])


def check_overlaps(
    recordings: Sequence[Recording], folds: Mapping[str, str], files: Iterable[str]
) -> None:
    """Refuse audio that is in two folds. `files` is equal for recordings of the same file."""
    spans = sorted(
        (file, start, end, index)
        for index, (file, recording) in enumerate(zip(files, recordings, strict=True))
        for start, end in recording.spans or [(0, math.inf)]
    )
    problems = []
    furthest: dict[str, tuple[float, Recording]] = {}
    for file, start, end, index in spans:
        recording = recordings[index]
        reach, earlier = furthest.get(file, (0, recording))
        if start < reach and folds[earlier.speaker] != folds[recording.speaker]:
            problems.append(
                f"{earlier.origin} and {recording.origin} overlap from {start} s of "
                f"{recording.file.name}, but their speakers {earlier.speaker!r} and "
                f"{recording.speaker!r} are in different folds; trim them, or keep those who "
                "share a file in one fold with split.group"
            )
        if end > reach:
            furthest[file] = end, recording
    refuse("The split", problems)


def _column(recordings: Sequence[Recording], split: Mapping[str, Any], setting: str) -> list[str]:
    columns, key = recordings[0].columns, split[setting].strip().casefold()
    if key == "speaker":
        return [recording.speaker for recording in recordings]
    if key not in columns:
        raise InputError(
            f"split.{setting} is {split[setting]!r}, but the corpus has no such column. "
            f"Its further columns: {', '.join(columns) or 'none'}."
        )
    return [recording.columns[key] for recording in recordings]


def _dealt(recordings: Sequence[Recording], split: Mapping[str, Any], seed: int) -> dict[str, str]:
    """Stratified folds of speakers, or of the groups that hold them."""
    if "group" in split:
        units, found = _groups(recordings, split)
    else:
        units = {recording.speaker: recording.speaker for recording in recordings}
        found = f"the corpus has {len(units)} speakers"
    available = len(set(units.values()))
    count = split.get("folds", max(min(DEFAULT_FOLDS, available), 2))
    if count > available:
        needed = f"split.folds is {count}" if "folds" in split else "A split needs two folds"
        raise InputError(f"{needed}, but {found}.")
    labels = [recording.label for recording in recordings]
    numbers = stratify([units[r.speaker] for r in recordings], labels, count, seed)
    return {speaker: str(numbers[unit] + 1) for speaker, unit in units.items()}


def _groups(
    recordings: Sequence[Recording], split: Mapping[str, Any]
) -> tuple[dict[str, str], str]:
    """Each speaker's group, and words on how many there are. A speaker in several joins them."""
    name, values = split["group"], _column(recordings, split, "group")
    pairs = list(zip(recordings, values, strict=True))
    refuse("The split", [f"{r.origin}: no {name}" for r, value in pairs if not value])
    own: dict[str, set[str]] = defaultdict(set)
    members: dict[str, set[str]] = defaultdict(set)
    for recording, value in pairs:
        own[recording.speaker].add(key := plain(value))
        members[key].add(recording.speaker)
    found = f"the column {name!r} has {len(members)} value{'s' * (len(members) > 1)}"
    spanning = {speaker: sorted(keys) for speaker, keys in own.items() if len(keys) > 1}

    groups: dict[str, str] = {}
    for first in sorted(members):
        pending = [first]
        while pending:
            for speaker in members.pop(pending.pop(), ()):
                groups[speaker] = first
                pending += own.pop(speaker, ())
    if spanning:
        speaker = min(spanning)
        found += (
            f", joined into {len(set(groups.values()))} by speakers who have several, such as "
            f"{speaker!r} ({', '.join(spanning[speaker][:5])})"
        )
    return groups, found


def _given(
    recordings: Sequence[Recording], values: Sequence[str], column: str = ""
) -> dict[str, str]:
    problems = []
    found: dict[str, dict[str, str]] = defaultdict(dict)
    spellings = dict(ROLES)  # so that 1 and 1.0 are one fold, under the first of its names
    folds = {value: spellings.setdefault(plain(value), value) for value in dict.fromkeys(values)}
    for recording, value in zip(recordings, values, strict=True):
        if value:
            found[recording.speaker].setdefault(folds[value], recording.origin)
        else:
            problems.append(f"{recording.origin}: no fold")
    for speaker, places in found.items():
        if len(places) > 1:
            listed = " and ".join(f"{fold!r} ({origin})" for fold, origin in places.items())
            problems.append(f"speaker {speaker!r} is in folds {listed}")
    names = {fold for places in found.values() for fold in places}
    if column and not names & set(ROLES) and any(len(places) > 1 for places in found.values()):
        problems.insert(
            0, f"speakers have several values of {column!r}; use `split: {{group: {column}}}`"
        )
    if names & {TRAIN, VAL, TEST} and names - {VAL} != {TRAIN, TEST}:
        problems.append(
            f"a fixed split has train, test and perhaps val, not {', '.join(sorted(names))}"
        )
    elif len(names) == 1:
        problems.append("every recording is in the same fold")
    refuse("The split", problems)
    return {speaker: next(iter(places)) for speaker, places in found.items()}


def _untrainable(recordings: Sequence[Recording], folds: Mapping[str, str]) -> list[str]:
    pairs = {(folds[recording.speaker], recording.label) for recording in recordings}
    problems = []
    for fold in tested(folds.values()):
        labels = {label for other, label in pairs if other not in untrained(fold)}
        if len(labels) < 2:
            problems.append(f"fold {fold!r} leaves only the label {labels.pop()!r} to train on")
    return problems
