"""Apply a model to new audio, with the steps that evaluated it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.numpy import load_file

from voicevote import audio, converters
from voicevote.classifiers.base import Array
from voicevote.converters import CONVERTERS
from voicevote.converters.base import ORIGINAL, Clip, Converter, Voice, own_voices
from voicevote.corpora.base import Recording
from voicevote.errors import InputError
from voicevote.evaluation import selection, voting
from voicevote.model import CLASSIFIER, ENCODER, card, heads, voices
from voicevote.model.inputs import PROBLEM, Name, gather, require_speakers
from voicevote.networks import hardware
from voicevote.parallel import cores, in_threads, progress
from voicevote.stages.checkpoints import provide
from voicevote.store import Row
lazy from voicevote.model.tuned import Tuned

BATCH = 64  # recordings, whose features are held at once


class Predictor:
    def __init__(self, folder: Name, device: str, checkpoints: Name | None) -> None:
        folder = Path(folder).expanduser()
        self.card = card.read(folder)
        self.labels: list[str] = self.card["labels"]
        self.system = self.card["system"]
        self.enrolled: bool = self.system["enrolled"]
        self.converter = _converter(self.card, device, checkpoints)
        self.voices = voices.read(folder, self.converter, self.card["voices"])
        count = 1 if self.system["method"] == voting.POOLED else len(self.voices)
        members = [load_file(folder / CLASSIFIER.format(number)) for number in range(count)]
        place, dtype = hardware.choose(device, self.system["precision"])
        self.workers = hardware.workers(place)
        self.heads: heads.Heads
        if self.system["classifier"] == "finetune":
            self.heads = Tuned(folder / ENCODER, members, place, dtype)
        else:
            self.heads = heads.Frozen(self.card, folder / ENCODER, members, place, dtype)

    def predict(
        self,
        inputs: Name | Sequence[Name],
        speakers: str | Sequence[str] | None = None,
        *,
        per_speaker: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str = "utf-8",
        verbose: bool = False,
    ) -> pd.DataFrame:
        """A row for each recording in these files, folders and manifests, in their order.

        `speakers` is one id for all inputs or one for each, and `columns` has a manifest's own
        names for `file` and `speaker`. A recording that cannot be used has only its `error`.
        With `per_speaker`, the others make one row for each speaker.
        """
        names = {"file": "file", "speaker": "speaker", **(columns or {})}
        recordings = gather(inputs, speakers, names, encoding)
        if self.enrolled:
            reason = "This model is enrolled: it compares each recording with its speaker's others"
            recordings = require_speakers(recordings, reason)
        elif per_speaker:
            recordings = require_speakers(recordings, "A result per speaker was asked for")

        batches: dict[str | int, list[int]] = defaultdict(list)
        for n, recording in enumerate(recordings):
            batches[recording.speaker if self.enrolled or per_speaker else n // BATCH].append(n)
        rows = (row for own in batches.values() for row in self._rows(recordings, own, per_speaker))
        with _threads(1):
            found = dict(
                progress(rows, "Classifying", verbose * (not per_speaker) * len(recordings))
            )
        given = [
            "file",
            *["start", "end"] * any(recording.spans for recording in recordings),
            *["speaker"] * any(recording.speaker for recording in recordings),
            *["recordings"] * per_speaker,
        ]
        results = ["predicted", *(f"p_{label}" for label in self.labels), "agreement", "error"]
        table = pd.DataFrame([found[n] for n in sorted(found)], columns=[*given, *results])
        return table.astype({"file": "str", "predicted": "str", "error": "str"})

    def _rows(
        self, recordings: Sequence[Recording], batch: list[int], together: bool
    ) -> Iterator[tuple[int, Row]]:
        clips: dict[int, Clip] = {}
        for n, clip in zip(
            batch, in_threads(self._open, (recordings[n] for n in batch)), strict=True
        ):
            if isinstance(clip, str):
                yield n, _identity(recordings[n]) | {"error": clip}
            else:
                clips[n] = clip
        if not clips:
            return
        blocks = self._classify(list(clips.values()))
        if together:
            first, clip = next(iter(clips.items()))
            (answer,) = self._answers(blocks.mean(axis=1, keepdims=True))
            yield first, {"speaker": clip.speaker, "recordings": len(clips), **answer}
        else:
            for n, answer in zip(clips, self._answers(blocks), strict=True):
                yield n, _identity(recordings[n]) | answer

    def _open(self, recording: Recording) -> Clip | str:
        """Or what is wrong with it."""
        if PROBLEM in recording.columns:
            return recording.columns[PROBLEM]
        source = audio.Source(recording.file, recording.spans)
        try:
            content, seconds, silent = audio.examine(source)
        except InputError as error:
            return str(error)
        if silent:
            return f"{recording.file} holds only digital silence"
        clip = Clip(content, source, recording.speaker, seconds)
        if self.converter.measuring:
            clip = replace(clip, measures=self.converter.measure(clip.read()))
        if not all(self.converter.accepts(clip, voice) for voice in self.voices):
            return f"{recording.file} is all that one of the model's voices was made from"
        return clip

    def _classify(self, clips: list[Clip]) -> Array:
        """Classifiers x clips x labels: one for each voice, and last the pooled one, if any.

        A pooled model's single voices are that classifier, hearing only one.
        """
        enrolled = CONVERTERS[converters.speech(self.system["converter"])].enrolled
        pairs = zip(clips, own_voices(clips, enrolled), strict=True)
        converted = in_threads(lambda pair: self._convert(*pair), pairs, self.converter.workers)
        waves, count = chain.from_iterable(converted), len(clips) * len(self.voices)
        # A wave for each core, but for one that would be left to run alone. It gets them all.
        shared = islice(waves, count - (count % self.workers == 1))
        heard = list(in_threads(self.heads.hear, shared, self.workers))
        with _threads(cores()):
            heard += map(self.heads.hear, waves)
        by_voice = {n: heard[n :: len(self.voices)] for n in range(len(self.voices))}
        if self.system["method"] == voting.POOLED:
            asked = [*((0, {n: own}) for n, own in by_voice.items()), (0, by_voice)]
        else:
            asked = [(n, {0: own}) for n, own in by_voice.items()]
        speakers = np.array([clip.speaker for clip in clips])
        return np.array([self.heads.classify(*question, speakers) for question in asked])

    def _convert(self, clip: Clip, source: Voice) -> list[audio.Wave]:
        others = [voice for voice in self.voices if voice is not ORIGINAL]
        waves = self.converter.convert(self.converter.read(clip), source, others)
        return [
            clip.read() if voice is ORIGINAL else audio.as_stored(next(waves))
            for voice in self.voices
        ]

    def _answers(self, blocks: Array) -> Iterator[Row]:
        method, singles = self.system["method"], blocks[: len(self.voices)]
        answer = next(a for a in voting.usable(singles, blocks[-1]) if a.method == method)
        calibrated = selection.calibrated(method, answer.probabilities, self.system["sharpness"])
        agreement = (singles.argmax(axis=2) == answer.predicted).mean(axis=0)
        for chosen, row, share in zip(answer.predicted, calibrated, agreement, strict=True):
            probabilities = {f"p_{label}": p for label, p in zip(self.labels, row, strict=True)}
            yield {"predicted": self.labels[chosen], **probabilities, "agreement": share}


def _identity(recording: Recording) -> Row:
    times = dict(zip(("start", "end"), *recording.spans, strict=True)) if recording.spans else {}
    name = os.fsencode(recording.utterance).decode(errors="backslashreplace")
    return {"file": name, **times, "speaker": recording.speaker}


def _converter(described: card.Card, device: str, checkpoints: Name | None) -> Converter:
    """A neural converter's weights are not in the model, which only names and vouches for them."""
    name, settings = described["system"]["converter"], described["conversion"]
    if not (neural := settings.get("neural")):
        return converters.make(name, **settings)
    source = settings["checkpoints"]
    if checkpoints or not os.path.isdir(source["folder"]):
        source = {**source, "folder": Path(checkpoints or "checkpoints").expanduser()}
    files = provide(source, {name: neural["settings"]})[name]
    return converters.make(name, files, settings["seed"], {**neural, "device": device})


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """For each of torch's operations. The caller's setting comes back."""
    threads = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
