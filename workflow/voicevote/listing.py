"""An experiment's recordings and folds, from one corpus or two.

This runs at every start of Snakemake. Unless it fails, it opens no audio.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from voicevote import corpora, splits
from voicevote.corpora import checks
from voicevote.corpora.base import Recording, plain
from voicevote.errors import InputError, refuse
from voicevote.splits import TEST, TRAIN, VAL
lazy from voicevote.corpora import sounds

Settings = Mapping[str, Any]

UNNAMED = ("csv", "folders", "kaldi")  # formats that do not say which corpus it is
SETTING = re.compile(r"(?<!\S)corpus\.(?=[a-z])")


class Listing(NamedTuple):
    recordings: list[Recording]  # all with the same columns
    folds: dict[str, str]  # by speaker
    notes: list[str]


def read(corpus: Settings, test_corpus: Settings | None, split: Settings, seed: int) -> Listing:
    if test_corpus and split:
        raise InputError("Give split or test_corpus, not both: test_corpus is itself the split.")
    recordings, notes, problems = corpora.survey(corpus)
    if test_corpus:
        tested, more, faults = _survey_tested(test_corpus)
        subject = f"{corpora.subject(corpus)} and its test corpus"
        _refuse(subject, [*recordings, *tested], [*problems, *faults])
        refuse("The test corpus", list(_mismatches(recordings, tested)))
        notes += more
        if absent := sorted({r.label for r in recordings} - {r.label for r in tested}):
            notes.append(f"The test corpus has no {', '.join(map(repr, absent))}.")
        recordings = _joined(recordings, tested, _name(corpus), _name(test_corpus))
    recordings = _filled(recordings)
    try:
        if not any(checks.too_small(recordings)):
            folds = splits.assign(recordings, split, seed)
            splits.check_overlaps(recordings, folds, [str(r.file) for r in recordings])
    except InputError as error:
        problems += error.problems
    _refuse(corpora.subject(corpus), recordings, problems)
    if not split and not test_corpus:
        notes += _unused_splits(recordings)
    return Listing(recordings, folds, notes)


def _refuse(subject: str, recordings: Sequence[Recording], problems: list[str]) -> None:
    """With what is wrong with the audio too, which otherwise only the next run would show."""
    if problems:
        beyond = any(checks.too_many(recordings))
        refuse(subject, problems if beyond else [*problems, *sounds.glance(recordings)])


def _survey_tested(settings: Settings) -> tuple[list[Recording], list[str], list[str]]:
    """The formats name their settings as those of `corpus`."""
    try:
        recordings, notes, problems = corpora.survey(settings)
    except InputError as error:
        raise InputError(SETTING.sub("test_corpus.", str(error))) from error
    notes, problems = (
        [f"Test corpus: {SETTING.sub('test_corpus.', line)}" for line in lines]
        for lines in (notes, problems)
    )
    return recordings, notes, problems


def _mismatches(trained: Sequence[Recording], tested: Sequence[Recording]) -> Iterator[str]:
    heard = {plain(speaker) for speaker in {r.speaker for r in trained}}
    if shared := sorted(s for s in {r.speaker for r in tested} if plain(s) in heard):
        yield (
            f"both corpora have the speaker {shared[0]!r} ({len(shared)} shared in all). If they "
            "are different people, set test_corpus.prefix; if not, take them out of one corpus"
        )
    known = {r.label for r in trained}
    if unknown := {r.label for r in tested} - known:
        yield (
            f"the first corpus has no label {' or '.join(map(repr, sorted(unknown)))}, only "
            f"{', '.join(map(repr, sorted(known)))}. Rename or leave out labels with "
            "test_corpus.relabel"
        )


def _name(settings: Settings) -> str:
    return str(Path(settings["path"]).stem if settings["format"] in UNNAMED else settings["format"])


def _joined(
    trained: Sequence[Recording], tested: Sequence[Recording], first: str, second: str
) -> list[Recording]:
    """Both corpora as one, whose standard split tests on the second."""

    def placed(recording: Recording, section: str, name: str, fold: str) -> Recording:
        own = {f"listed_{k}" if k == "corpus" else k: v for k, v in recording.columns.items()}
        return replace(
            recording,
            utterance=f"{section}:{recording.utterance}",
            origin=f"{section}, {recording.origin}",
            fold=fold,
            columns={**own, "corpus": name if first != second else section},
        )

    return [
        *(placed(r, "corpus", first, VAL if r.fold == VAL else TRAIN) for r in trained),
        *(placed(r, "test_corpus", second, TEST) for r in tested),
    ]


def _filled(recordings: Sequence[Recording]) -> list[Recording]:
    empty = {name: "" for recording in recordings for name in recording.columns}
    return [
        r if len(r.columns) == len(empty) else replace(r, columns={**empty, **r.columns})
        for r in recordings
    ]


def _unused_splits(recordings: Sequence[Recording]) -> Iterator[str]:
    if "fold" in recordings[0].columns:
        yield "The manifest's fold column is not used; `split: {column: fold}` would use it."
    if (only := recordings[0].fold) and all(r.fold == only for r in recordings):
        yield f"The corpus's standard split is not used, for only its part {only!r} is there."
