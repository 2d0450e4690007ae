"""Speaker-disjoint folds: the user's own, or label-stratified ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from voicevote.corpora.base import Recording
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
        folds = _given(recordings, _column(recordings, split["column"]))
    elif "folds" not in split and len({r.fold for r in recordings}) > 1:
        folds = _given(recordings, [recording.fold for recording in recordings])
    else:
        speakers = [recording.speaker for recording in recordings]
        available = len(set(speakers))
        count = split.get("folds", min(DEFAULT_FOLDS, available))
        if count > available:
            raise InputError(f"split.folds is {count}, but the corpus has {available} speakers.")
        numbers = stratify(speakers, [recording.label for recording in recordings], count, seed)
        folds = {speaker: str(number + 1) for speaker, number in numbers.items()}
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
    return [TEST] if TEST in names else sorted(names, key=lambda name: (len(name), name))


def untrained(fold: str) -> list[str]:
    """The folds that are not trained on while this one is tested."""
    return [TEST, VAL] if fold == TEST else [fold]


def check_targets(targets: int | Iterable[str], speakers: Iterable[str]) -> None:
    unknown = [] if isinstance(targets, int) else sorted(set(targets) - set(speakers))
    refuse("The config", [f"targets: the corpus has no speaker {name!r}" for name in unknown])


def _column(recordings: Sequence[Recording], name: str) -> list[str]:
    columns, key = recordings[0].columns, name.strip().casefold()
    if key == "speaker":
        return [recording.speaker for recording in recordings]
    if key not in columns:
        raise InputError(
            f"split.column is {name!r}, but the corpus has no such column. "
            f"Its further columns: {', '.join(columns) or 'none'}."
        )
    return [recording.columns[key] for recording in recordings]


def _given(recordings: Sequence[Recording], values: Sequence[str]) -> dict[str, str]:
    problems = []
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for recording, value in zip(recordings, values, strict=True):
        if value:
            found[recording.speaker].setdefault(
                ROLES.get(value.casefold(), value), recording.origin
            )
        else:
            problems.append(f"{recording.origin}: no fold")
    for speaker, places in found.items():
        if len(places) > 1:
            listed = " and ".join(f"{fold!r} ({origin})" for fold, origin in places.items())
            problems.append(f"speaker {speaker!r} is in folds {listed}")
    names = {fold for places in found.values() for fold in places}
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
