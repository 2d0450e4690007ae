"""Puts speech through the check's Whisper, and stores what it finds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from voicevote import precisions, speech
from voicevote.audio import Source
from voicevote.check.identity import Embedder
from voicevote.check.sample import Span
from voicevote.check.words import Transcriber
from voicevote.digests import code_digest, digest
from voicevote.encoders import hub
from voicevote.networks import hardware
from voicevote.parallel import in_threads, progress
from voicevote.store import Row, Shelf

Request = tuple[Span, *tuple[str, ...]]  # a span, and further arguments for the model


class Listener:
    def __init__(
        self,
        described: Mapping[str, Any],
        sources: Mapping[str, Source],
        store: Path,
        device: str,
        precision: str,
    ) -> None:
        self.sources = sources
        precision = precisions.settle(device, precision, store, described["sha256"])
        place, dtype = hardware.choose(device, precision)
        self.workers = hardware.workers(place)
        recipe = {"code": code_digest(__name__), "sha256": described["sha256"], "dtype": str(dtype)}
        torch.set_num_threads(1)  # a recording for each core

        def asker(name: str, kind: Callable[..., Callable[..., Row]]) -> Callable[..., list[Row]]:
            @cache
            def model() -> Callable[..., Row]:
                folder = hub.locate(described["model"], described["revision"])
                return kind(folder, described["layers"], place, dtype)

            return partial(self._ask, name, Shelf.of(store, name, **recipe), model)

        self.embed = asker("voices", Embedder)
        self.transcribe = asker("words", Transcriber)

    def _ask(
        self,
        name: str,
        shelf: Shelf,
        model: Callable[[], Callable[..., Row]],
        requests: list[Request],
        converted: Shelf | None = None,
    ) -> list[Row]:
        keys = [digest(request) for request in requests]
        todo: dict[str, dict[str, Request]] = defaultdict(dict)
        for key, request in zip(keys, requests, strict=True):
            if key not in shelf:
                todo[request[0].key][key] = request

        def answer(hear: Callable[..., Row], task: tuple[str, speech.Reader]) -> list[Row]:
            wave, asked = task[1](), todo[task[0]].items()
            return [{"key": key, **hear(span.cut(wave), *rest)} for key, (span, *rest) in asked]

        def rows() -> Iterator[Row]:
            readers = speech.readers(todo, self.sources, converted)
            answers = in_threads(partial(answer, model()), readers, self.workers)
            for some in progress(answers, f"Checking {name}", len(todo)):
                yield from some

        if todo:
            shelf.add(rows())
        stored = {row["key"]: row for row in shelf.read(keys)}
        return [stored[key] for key in keys]
