"""Audio in and out. Waves are mono float32, and at 16 kHz unless a rate is given."""

import hashlib
import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from voicevote import decoders
from voicevote.errors import InputError, WrongFileError

RATE = 16_000
DEAD_CHANNEL = 1e-3  # of the strongest channel's energy
LOUDEST = 100  # beyond this, floats were written on the scale of integers
HELD_BLOCKS = 4  # a longer recording with several channels is decoded twice

Wave = NDArray[np.float32]


class Source(NamedTuple):
    """Where a recording is: a whole file, or spans of it that are joined."""

    file: Path
    spans: Sequence[tuple[float, float]] = ()  # start and end in seconds; an end may be infinite


class Facts(NamedTuple):
    content: str  # a digest of the sound itself: the file's name, tags and container do not count
    seconds: float
    silent: bool


def examine(source: Source, take: Callable[[Wave, int], object] = lambda *_: None) -> Facts:
    """Decode a recording. Its mono samples go to `take` block by block, with its file's rate."""
    content, count, silent = hashlib.sha256(), 0, True
    try:
        for samples, rate in _mono(source):
            content.update(b"" if count else str(rate).encode())
            content.update(samples.data)
            count, silent = count + len(samples), silent and not samples.any()
            decoders.check_duration(count / rate)
            take(samples, rate)
    except WrongFileError as error:
        raise InputError(f"{source.file} {error}") from error
    except OSError as error:
        raise InputError(f"{source.file} cannot be read: {error.strerror}") from error
    return Facts(content.hexdigest()[:32], count / rate, silent)


def decode(source: Source, content: str = "", to: int = 0) -> tuple[Wave, int]:
    """Its samples and their rate, which is its file's unless another is asked for.

    With `content`, it must still be that recording. It is resampled as it is read, since hours at
    a high rate would fill the memory.
    """
    parts: list[Wave] = []
    resamplers: dict[int, soxr.ResampleStream] = {}

    def take(samples: Wave, rate: int) -> None:
        if not resamplers:
            resamplers[rate] = soxr.ResampleStream(rate, to or rate, 1)
        parts.append(resamplers[rate].resample_chunk(samples) if to and to != rate else samples)

    if content not in (examine(source, take).content, ""):
        raise InputError(f"{source.file} changed during the run. Run again.")
    [(rate, resampler)] = resamplers.items()
    wave = np.concatenate([*parts, resampler.resample_chunk(np.empty(0, np.float32), last=True)])
    return wave if len(wave) else np.zeros(1, np.float32), to or rate


def read(source: Source, content: str = "", rate: int = RATE) -> Wave:
    return decode(source, content, rate)[0]


def resample(samples: Wave, rate: float, to: int = RATE) -> Wave:
    """Never empty."""
    wave: Wave = samples if rate == to else soxr.resample(samples, rate, to)
    return wave if len(wave) else samples[:1]


def windows(wave: Wave, length: int) -> list[Wave]:
    return [wave[start : start + length] for start in range(0, len(wave), length)]


def pack(wave: Wave, name: str) -> dict[str, Any]:
    """Store columns for a wave: 16-bit FLAC at full scale, and the gain that restores its level.

    Scaling means that loud audio is not clipped and faint audio is not rounded away. A wave that
    is not finite is stored as silence, and told from it by a `level` that is NaN.
    """
    level = float(wave.std(dtype=np.float64)) if np.isfinite(wave).all() else np.nan
    samples, gain = _to_integers(wave)
    flac = io.BytesIO()
    soundfile.write(flac, samples, RATE, format="FLAC")
    stored = {"bytes": flac.getvalue(), "path": f"{name}.flac"}
    return {"audio": stored, "gain": gain, "level": level}


def unpack(row: Mapping[str, Any]) -> Wave:
    samples, _ = soundfile.read(io.BytesIO(row["audio"]["bytes"]), dtype="int16")
    return _from_integers(samples, row["gain"])


def as_stored(wave: Wave) -> Wave:
    """What `pack` and `unpack` would make of it."""
    return _from_integers(*_to_integers(wave))


def _to_integers(wave: Wave) -> tuple[NDArray[np.int16], float]:
    wave = wave if np.isfinite(wave).all() else np.zeros_like(wave)
    gain = float(np.abs(wave).max()) or 1.0
    return np.round(wave / gain * 32767).astype(np.int16), gain


def _from_integers(samples: NDArray[np.int16], gain: float) -> Wave:
    return np.asarray(samples.astype(np.float32) * (gain / 32767))


def _blocks(source: Source) -> Iterator[decoders.Block]:
    spans, found = source.spans or [(0, math.inf)], False
    for span in spans:
        for channels, rate in decoders.blocks(source.file, *span):
            if not channels.size:
                continue
            if not np.isfinite(peak := np.abs(channels).max()):
                raise WrongFileError("holds samples that are not finite numbers")
            if peak > LOUDEST:
                raise WrongFileError(f"has samples of {peak:.0f}, where full scale is 1")
            found = True
            yield channels, rate
    if not found:
        raise WrongFileError(f"holds no samples{f' from {spans[0][0]} s' if source.spans else ''}")


def _mono(source: Source) -> Iterator[tuple[Wave, int]]:
    """The mean of the live channels: a dead one would halve it, and an inverted one cancel it."""
    blocks = _blocks(source)
    held = list(islice(blocks, HELD_BLOCKS))
    if held[0][0].shape[1] == 1:
        yield from (
            (np.ascontiguousarray(channels[:, 0]), rate) for channels, rate in chain(held, blocks)
        )
        return
    # About their means, for a dead channel may rest at any level.
    rows = (np.ascontiguousarray(channels.T) for channels, _ in chain(held, blocks))
    products = np.sum([own.shape[1] * np.cov(own, bias=True) for own in rows], axis=0)
    energy = products.diagonal()
    live = np.flatnonzero(energy >= DEAD_CHANNEL * energy.max())
    signs = np.where(products[energy.argmax()] < 0, -1, 1)
    for channels, rate in held if len(held) < HELD_BLOCKS else _blocks(source):
        # Not a matrix product, whose rounding would make the digest differ between machines.
        total = sum(channels[:, index] * np.float32(signs[index]) for index in live)
        yield np.asarray(total / np.float64(len(live)), dtype=np.float32), rate
