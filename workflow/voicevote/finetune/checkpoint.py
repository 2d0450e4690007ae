"""The state of an unfinished fit, saved now and then so that a killed job can go on from it."""

import logging
import time
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from zipfile import BadZipFile, ZipFile

import torch

from voicevote import atomic

SECONDS = 300  # between saves
LARGEST_SHARE = 0.05  # of the time that saving may take, where the disk is slow

log = logging.getLogger(__name__)


class Checkpoint:
    def __init__(self, folder: Path, key: str) -> None:
        self.path = folder / f"{key}.checkpoint"
        self.saved, self.cost = time.monotonic(), 0.0

    def load(self) -> dict[str, Any] | None:
        self.saved = time.monotonic()
        if not self.path.exists():
            return None
        try:
            with ZipFile(self.path) as archive:  # torch does not look at its own checksums
                if archive.testzip():
                    raise BadZipFile
            state: dict[str, Any] = torch.load(self.path, "cpu", weights_only=True)
        except BadZipFile, RuntimeError, UnpicklingError:
            log.warning("Ignoring %s, which is damaged.", self.path)
            return None
        return state

    def due(self) -> bool:
        return time.monotonic() - self.saved >= max(SECONDS, self.cost / LARGEST_SHARE)

    def save(self, state: dict[str, Any]) -> None:
        started = time.monotonic()
        with atomic.whole(self.path) as draft, draft.open("wb") as file:
            torch.save(state, file)
        self.saved = time.monotonic()
        self.cost = self.saved - started

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
