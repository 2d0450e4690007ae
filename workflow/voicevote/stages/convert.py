"""Choose each fold's voices, then convert every recording to those it is not yet stored in."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import audio, converters, parquet, splits
from voicevote.converters.base import ORIGINAL, Array, Clip, Converter, Voice
from voicevote.converters.targets import by_speaker
from voicevote.digests import code_digest, digest
from voicevote.errors import InputError
from voicevote.evaluation.enrolment import objection
from voicevote.parallel import in_threads, progress
from voicevote.store import Row, Shelf

log = logging.getLogger(__name__)


def run(
    manifest: Path,
    voices: Path,
    conversions: Path,
    store: Path,
    converter: str,
    targets: int | Sequence[str] = 1,
    seed: int = 0,
) -> None:
    """Write `voices` (a row per fold and voice) and `conversions` (per recording and voice).

    Both are empty, with the reason in their notes, if the converter must not run on this corpus.
    """
    table = pd.read_parquet(manifest)
    splits.check_targets(targets, table.speaker)
    model: Converter = converters.load(converter)
    code = code_digest(type(model).__module__)
    shelf = Shelf.of(store, converter, code=code)
    plan: dict[str, list[Voice]] = {}
    index: list[tuple[str, str, str, bool]] = []
    if model.enrolled and (reason := objection(table)):
        notes = [f"Skipped {converter}: {reason}"]
    else:
        columns = table.content, map(Path, table.file), table.speaker, table.seconds
        clips = list(map(Clip, *columns))
        if type(model).measure is not Converter.measure:
            clips = _measured(
                clips, model.measure, Shelf.of(store, f"{converter}-measures", code=code)
            )
        plan = _plan(model, clips, table.fold.tolist(), targets, seed)
        notes = _shortfall(converter, plan, targets)
        distinct = list({voice.name: voice for fold in plan.values() for voice in fold}.values())
        keys = _convert(converter, model, clips, distinct, shelf)
        index = [
            (utterance, voice.name, key, voice is not ORIGINAL)
            for utterance, row in zip(table.utterance, keys, strict=True)
            for voice, key in zip(distinct, row, strict=True)
        ]

    rows = [(fold, voice.name, voice.speaker) for fold in plan for voice in plan[fold]]
    parquet.write(voices, pd.DataFrame(rows, columns=["fold", "voice", "speaker"]), notes=notes)
    frame = pd.DataFrame(index, columns=["utterance", "voice", "key", "converted"])
    parquet.write(conversions, frame, shelf=shelf.folder.name)


def _measured(
    clips: list[Clip], measure: Callable[[audio.Wave], Array], shelf: Shelf
) -> list[Clip]:
    todo = {clip.content: clip for clip in clips if clip.content not in shelf}.values()
    rows = in_threads(lambda clip: {"key": clip.content, "measures": measure(clip.read())}, todo)
    shelf.add(progress(rows, "Measuring voices", len(todo)))
    stored = {row["key"]: row["measures"] for row in shelf.read(clip.content for clip in clips)}
    return [replace(clip, measures=stored[clip.content]) for clip in clips]


def _plan(
    model: Converter, clips: list[Clip], folds: list[str], targets: int | Sequence[str], seed: int
) -> dict[str, list[Voice]]:
    plan = {}
    for fold in splits.tested(folds):
        unseen = splits.untrained(fold)
        training = [clip for clip, home in zip(clips, folds, strict=True) if home not in unseen]
        plan[fold] = model.voices(training, targets, seed)
        if not plan[fold]:
            raise InputError(
                f"targets lists no training speaker of fold {fold!r}. List more speakers."
            )
    return plan


def _shortfall(
    converter: str, plan: dict[str, list[Voice]], targets: int | Sequence[str]
) -> list[str]:
    """A note if a converter whose voices are speakers found fewer than were asked for."""
    fewest = min(plan.values(), key=len)
    if isinstance(targets, int) and len(fewest) < targets and fewest[0].speaker:
        return [
            f"{converter} has {len(fewest)} targets, not {targets}, where a fold trains on no more."
        ]
    return []


def _convert(
    name: str, model: Converter, clips: list[Clip], voices: list[Voice], shelf: Shelf
) -> list[list[str]]:
    """Store what is missing, and return each clip's key in each voice."""
    enrolment = {speaker: Voice(speaker, own) for speaker, own in by_speaker(clips).items()}
    keys, todo = [], {}
    for clip in clips:
        source = enrolment[clip.speaker] if model.enrolled else Voice(clip.speaker, [clip])
        row = [
            clip.content
            if voice is ORIGINAL
            else digest(shelf.folder.name, clip.content, source.key, voice.key)
            for voice in voices
        ]
        keys.append(row)
        missing = {
            k: v for k, v in zip(row, voices, strict=True) if v is not ORIGINAL and k not in shelf
        }
        if missing:
            todo[clip.content] = clip, source, missing

    def convert(task: tuple[Clip, Voice, dict[str, Voice]]) -> list[Row]:
        clip, source, missing = task
        return list(
            _packed(clip, missing, model.convert(clip.read(), source, list(missing.values())))
        )

    converted = progress(in_threads(convert, todo.values()), f"Converting ({name})", len(todo))
    shelf.add(row for rows in converted for row in rows)
    log.info("%s: converted %d recordings.", name, sum(len(task[2]) for task in todo.values()))
    return keys


def _packed(clip: Clip, voices: dict[str, Voice], waves: Iterator[audio.Wave]) -> Iterator[Row]:
    for (key, voice), wave in zip(voices.items(), waves, strict=True):
        if not np.isfinite(wave).all():
            raise InputError(
                f"Converting {clip.file} to {voice.name} gave samples that are not finite."
            )
        yield {"key": key, **audio.pack(wave, key)}
