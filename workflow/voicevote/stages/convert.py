"""Choose each fold's voices, then convert every recording to those it is not yet stored in."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from voicevote import audio, converters, parquet, provenance, speech, splits
from voicevote.converters import CONVERTERS
from voicevote.converters.base import ORIGINAL, Clip, Converter, Voice, own_voices
from voicevote.digests import code_digest, digest
from voicevote.errors import InputError
from voicevote.evaluation.enrolment import objection
from voicevote.parallel import in_threads, progress
from voicevote.shards import WHOLE, Shard
from voicevote.store import Row, Shelf
lazy from voicevote.precisions import settle

# A job gives up once this many recordings, and half of all so far, were not finite.
HOPELESS = 8

log = logging.getLogger(__name__)


class Task(NamedTuple):
    clip: Clip
    source: Voice
    keys: dict[Voice, str]


class Converted(NamedTuple):
    shelf: str
    plan: dict[str, list[Voice]]  # by fold
    rows: list[tuple[str, str, str | None, bool]]  # of `conversions`
    notes: list[str]


def run(
    manifest: Path,
    voices: Path,
    conversions: Path,
    store: Path,
    converter: str,
    targets: int | Sequence[str] = 1,
    seed: int = 0,
    checkpoints: Path | None = None,
    neural: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> None:
    """Write `voices` (a row per fold and voice) and `conversions` (per recording and voice).

    Both are empty, with the reason in their notes, if the converter must not run on this corpus.
    """
    done = fill(WHOLE, manifest, store, converter, targets, seed, checkpoints, neural, options)
    rows = [(fold, v.name, v.speaker) for fold, chosen in done.plan.items() for v in chosen]
    parquet.write(
        voices, pd.DataFrame(rows, columns=["fold", "voice", "speaker"]), notes=done.notes
    )
    frame = pd.DataFrame(done.rows, columns=["utterance", "voice", "key", "converted"])
    parquet.write(conversions, frame, converter=converter, shelf=done.shelf)


def fill(
    shard: Shard,
    manifest: Path,
    store: Path,
    converter: str,
    targets: int | Sequence[str] = 1,
    seed: int = 0,
    checkpoints: Path | None = None,
    neural: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> Converted:
    table = pd.read_parquet(manifest)
    splits.check_targets(targets, table.speaker)
    files = provenance.read_json(checkpoints)["converters"] if checkpoints else {}
    if neural:
        precision = settle(neural["device"], neural["precision"], store, converter)
        neural = {**neural, "precision": precision}
    model = converters.make(converter, files.get(converter), seed, neural, options)
    maker = converters.speech(converter)
    shelf = Shelf.of(store, maker, code=code_digest(model.__module__), **model.recipe)
    if CONVERTERS[converter].enrolled and (reason := objection(table)):
        return Converted(shelf.folder.name, {}, [], [f"Skipped {converter}: {reason}"])

    clips = clips_of(table, model, maker, store)
    plan = _plan(model, clips, table.fold.tolist(), targets, seed)
    distinct = list({voice.name: voice for fold in plan.values() for voice in fold}.values())
    sources = own_voices(clips, CONVERTERS[maker].enrolled)
    tasks = {
        utterance: _task(model, clip, source, distinct, shelf)
        for utterance, clip, source in zip(table.utterance, clips, sources, strict=True)
        if shard.owns(clip.content)
    }
    _convert(converter, model, list(tasks.values()), distinct, shelf)
    index = [
        (utterance, voice.name, task.keys.get(voice), voice is not ORIGINAL)
        for utterance, task in tasks.items()
        for voice in distinct
    ]
    return Converted(shelf.folder.name, plan, index, _shortfall(converter, plan, targets))


def clips_of(table: pd.DataFrame, model: Converter, name: str, store: Path) -> list[Clip]:
    """The manifest's recordings, with the converter's measures."""
    sources = map(speech.sources(table).__getitem__, table.content)
    clips = list(map(Clip, table.content, sources, table.speaker, table.seconds, strict=True))
    if not model.measuring:
        return clips
    shelf = Shelf.of(store, f"{name}-measures", code=code_digest(model.__module__))
    todo = {clip.content: clip for clip in clips if clip.content not in shelf}.values()
    rows = in_threads(lambda c: {"key": c.content, "measures": model.measure(c.read())}, todo)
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


def _task(model: Converter, clip: Clip, source: Voice, voices: list[Voice], shelf: Shelf) -> Task:
    """The clip with its key in each voice that takes it."""
    keys = {
        voice: clip.content
        if voice is ORIGINAL
        else digest(shelf.folder.name, clip.content, source.key, voice.key)
        for voice in voices
        if model.accepts(clip, voice)
    }
    return Task(clip, source, keys)


def _convert(
    name: str, model: Converter, tasks: list[Task], voices: list[Voice], shelf: Shelf
) -> None:
    """Store what is missing."""

    def missing(among: Iterable[Voice]) -> list[Task]:
        chosen = set(among) - {ORIGINAL}
        rest = {
            clip.content: Task(
                clip, source, {v: k for v, k in keys.items() if v in chosen and k not in shelf}
            )
            for clip, source, keys in tasks
        }
        return [task for task in rest.values() if task.keys]

    def convert(task: Task) -> list[Row]:
        waves = model.convert(model.read(task.clip), task.source, list(task.keys))
        pairs = zip(task.keys.values(), waves, strict=True)
        return [{"key": key, **audio.pack(wave, key)} for key, wave in pairs]

    pairs = [voice for task in missing(voices) for voice in task.keys]
    for group in model.prepare(list(dict.fromkeys(pairs))):
        todo = missing(group)
        done = progress(in_threads(convert, todo, model.workers), f"Converting ({name})", len(todo))
        shelf.add(_unless_hopeless(name, done, stored=len(tasks) - len(todo)))
    log.info("%s: converted %d recordings.", name, len(pairs))


def _unless_hopeless(name: str, recordings: Iterable[list[Row]], stored: int) -> Iterator[Row]:
    """Hold failures back to the end, so that a job that gives up has stored none of them."""
    failed = []
    for count, rows in enumerate(recordings, stored + 1):
        if not any(np.isnan(row["level"]) for row in rows):
            yield from rows
            continue
        failed.append(rows)
        if len(failed) >= max(HOPELESS, count / 2):
            raise InputError(
                f"{name}: outputs were not finite for {len(failed)} of the first {count} "
                "recordings. Its weights may be damaged, "
                "or need `conversion: {precision: float32}`."
            )
    yield from (row for rows in failed for row in rows)
