"""Into how many shards each heavy stage is cut, and what each job needs of a cluster.

This runs at every start of Snakemake, and imports nothing heavy. So it opens no audio, and its
figures are rough: they err upwards, and a job that runs out goes on from where it was.
"""

import math
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from voicevote import converters, provenance, splits
from voicevote.converters import CONVERTERS
from voicevote.corpora.base import Recording
from voicevote.listing import Listing

MOST_SHARDS = 200
MANY_RECORDINGS = 20_000  # from here on, even the tables are too much for a login node
# Of speech at 16 kHz. A higher rate makes a file seem longer than it is.
BYTES_A_SECOND = {
    ".flac": 16_000,
    **dict.fromkeys([".mp3", ".ogg", ".oga", ".opus"], 6_000),
}
UNCOMPRESSED = 32_000


class Size(NamedTuple):
    """The defaults stand for a corpus that is yet to be downloaded."""

    recordings: int = 1_500
    seconds: float = 6_000
    longest: float = 10
    folds: int = splits.DEFAULT_FOLDS

    @classmethod
    def of(cls, listed: Listing) -> Size:
        lengths = list(map(_seconds, listed.recordings))
        folds = splits.tested(listed.folds.values())
        return cls(len(lengths), sum(lengths), max(lengths), len(folds))


class Needs(NamedTuple):
    megabytes: float
    seconds: float  # on one core
    gpu: bool = False


class Workload:
    def __init__(self, config: Mapping[str, Any], size: Size, encoder: Path) -> None:
        self.config, self.size, self._encoder_file = config, size, encoder

    def shards(self, stage: str, converter: str) -> int:
        """0 if one job does it all."""
        entry = CONVERTERS[converters.speech(converter)]
        if stage == "measure" and not (entry.targeted and self.shards("convert", converter)):
            return 0
        most = {
            "convert": MOST_SHARDS * entry.audible,
            "train": self.size.folds,
            "finetune": self.size.folds * self._fits(converter),
        }.get(stage, MOST_SHARDS)
        hours = self._audio(stage, converter) / 3600
        count = min(math.ceil(hours / self.config["hours_per_job"]), most, MOST_SHARDS)
        # Or every shard of the conversion would measure the whole corpus.
        return count if count > 1 or stage == "measure" else 0

    def needs(self, stage: str, converter: str = "", shard: bool = False) -> Needs:
        """Of a shard, or of the stage's own job, which after shards has only to list their rows."""
        if not converter:
            return self._single(stage)
        shards = self.shards(stage, converter)
        rows = self.size.recordings * self._voices(converter)
        listing = Needs(1500 + rows / 1000, rows / 100)
        if shards and not shard:
            return listing
        work = self._work(stage, converter)
        return Needs(
            listing.megabytes + work.megabytes,
            listing.seconds + work.seconds / max(shards, 1),
            work.gpu,
        )

    def _work(self, stage: str, converter: str) -> Needs:
        entry, audio = CONVERTERS[converters.speech(converter)], self._audio(stage, converter)
        decoding = self.size.longest / 2
        dimensions, weights = self._encoder()
        pace = weights * 3e-9  # seconds of a core for each of speech
        if stage in ("measure", "convert"):
            gpu = entry.neural and stage == "convert" and self._may_use_gpu("conversion")
            pace = entry.pace if stage == "convert" else CONVERTERS["world"].pace
            return Needs(decoding + 7000 * entry.neural, audio * pace, gpu)
        if stage == "features":
            if self.config["features"]["padded"]:
                audio += 30 * self.size.recordings * self._voices(converter)
            return Needs(decoding + 2000 + weights / 1e5, audio * pace, self._may_use_gpu())
        if stage == "finetune":
            return Needs(decoding + 6000 + weights / 2e4, 5 * audio * pace, self._may_use_gpu())
        # The largest fit holds all voices of its fold, and small ones run side by side.
        # The SVM also inverts a Gram matrix.
        rows = self.size.recordings * self._per_fold(converter)
        cells = max(rows + 2 * self.size.recordings, 25_000) * dimensions
        seconds = self.size.folds * rows * dimensions * 1e-6
        if self.config["classifier"]["kind"] == "ridge":
            return Needs(cells * 4e-6, seconds)
        return Needs((2 * cells + 4 * min(rows, dimensions) ** 2) * 4e-6, 20 * seconds)

    def _single(self, stage: str) -> Needs:
        """A job that is not one converter's."""
        listed, size = self.config["converters"], self.size
        neural = any(CONVERTERS[name].neural for name in listed)
        voices = sum(map(self._voices, listed))
        if stage == "manifest":
            return Needs(1000 + size.recordings / 100 + size.longest / 2, size.seconds / 100)
        if stage == "check":
            return Needs(6000, 600 * voices, self._may_use_gpu())
        if stage == "export":
            gpu = neural and self._may_use_gpu("conversion")
            return Needs(4000 + 4000 * neural, 600 * voices * neural, gpu)
        return Needs(2000 + size.recordings * voices / 250, size.recordings * voices / 200)

    def _audio(self, stage: str, converter: str) -> float:
        """The seconds of speech that go through the stage."""
        passes = self._voices(converter)
        if stage == "measure":
            passes = 1
        elif stage == "finetune":
            voices = self._per_fold(converter)
            epochs = self.config["finetune"]["epochs"]
            passes = self.size.folds * epochs * voices * (2 if voices > 1 else 1)
        return self.size.seconds * passes

    def _per_fold(self, converter: str) -> int:
        speech, targets = converters.speech(converter), self.config["targets"]
        if CONVERTERS[speech].targeted:
            return targets if isinstance(targets, int) else len(targets)
        return len(self.config["warp"]["factors"]) if speech == "warp" else 1

    def _voices(self, converter: str) -> int:
        """Folds share most of their targets, but not all."""
        shared = self.size.folds == 1 or not CONVERTERS[converter].targeted
        return math.ceil(self._per_fold(converter) * (1 if shared else 1.25))

    def _fits(self, converter: str) -> int:
        voices = self._per_fold(converter)
        return voices + (voices > 1)

    def _encoder(self) -> tuple[int, int]:
        """Its vector's length and its weights, which are known by the time a job is submitted."""
        with suppress(FileNotFoundError, ValueError, KeyError):
            described = provenance.read_json(self._encoder_file)
            # wav2vec 2.0's convolutions cost as much as 50 million weights of its layers.
            extra = 0 if described["family"] == "whisper" else 50_000_000
            return described["dimensions"], described["weights"] + extra
        return 6_656, 12_582_912  # the default encoder's

    def _may_use_gpu(self, section: str = "features") -> bool:
        return bool(self.config[section]["device"] != "cpu")


def _seconds(recording: Recording) -> float:
    listed = sum(end - start for start, end in recording.spans)
    if 0 < listed < math.inf:
        return listed
    rate = BYTES_A_SECOND.get(recording.file.suffix.lower(), UNCOMPRESSED)
    return os.path.getsize(recording.file) / rate
