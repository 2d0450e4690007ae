"""Audio in and out. Waves are mono float32, and at 16 kHz unless a rate is given."""

import hashlib
import io
import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from voicevote.errors import InputError

RATE = 16_000
DEAD_CHANNEL = 1e-3  # of the strongest channel's energy
UNKNOWN_SIZE = 0x7FFF_0000  # a WAV written to a pipe declares at least this many bytes
UNKNOWN_FRAMES = 2**63 - 1
OVERSHOOT = 0.5  # seconds by which a span may pass the end of its file, as in Kaldi
RUN_UP = 1  # seconds decoded before a span, for an MP3 frame needs the frames before it

Wave = NDArray[np.float32]


class Source(NamedTuple):
    """Where a recording is: a whole file, or spans of it that are joined."""

    file: Path
    spans: Sequence[tuple[float, float]] = ()  # start and end in seconds; an end may be infinite


def decode(source: Source) -> tuple[Wave, int]:
    """A recording's mono samples at its file's rate, and that rate."""
    file, spans = source
    try:
        parts = [_span(file, *span) for span in spans or [(0, math.inf)]]
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{file} is not readable WAV, FLAC, OGG or MP3 audio: {error.error_string}"
        ) from error
    channels, rate = parts[0]
    if len(parts) > 1:
        channels = np.concatenate([part for part, _ in parts])
    if not len(channels):
        raise InputError(f"{file} holds no samples{f' from {spans[0][0]} s' if spans else ''}")
    if not np.isfinite(channels).all():
        raise InputError(f"{file} holds samples that are not finite numbers")
    return _mono(channels), rate


def identify(samples: Wave, rate: int) -> str:
    """A digest of the sound itself: the file's name, tags and container do not count."""
    content = hashlib.sha256(str(rate).encode())
    content.update(samples.data)
    return content.hexdigest()[:32]


def original(source: Source, content: str) -> tuple[Wave, int]:
    """As `decode`, provided that the recording is still the one identified as `content`."""
    samples, rate = decode(source)
    if identify(samples, rate) != content:
        raise InputError(f"{source.file} changed during the run. Run again.")
    return samples, rate


def read(source: Source, content: str, rate: int = RATE) -> Wave:
    return resample(*original(source, content), rate)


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


def _span(file: Path, start: float, end: float) -> tuple[Wave, int]:
    """Frames x channels, and their rate. Each span opens the file, as OGG seeks truly only once."""
    # Given a name, libsndfile would guess a format from it; given a stream, it seeks more slowly.
    with soundfile.SoundFile(os.open(file, os.O_RDONLY)) as sound:
        _check_length(file, sound)
        rate, seconds = sound.samplerate, sound.frames / sound.samplerate
        if math.isfinite(end) and end > seconds + OVERSHOOT:
            raise InputError(f"{file} lasts {seconds:.2f} s, and has no span {start} to {end} s")
        first, last = (round(min(time, seconds) * rate) for time in (start, max(start, end)))
        skipped = max(first - RUN_UP * rate, 0) if sound.seekable() else 0
        if skipped:
            sound.seek(skipped)
        channels = sound.read(last - skipped, dtype="float32", always_2d=True)
    return channels[first - skipped :], rate


def _check_length(file: Path, sound: soundfile.SoundFile) -> None:
    if sound.frames >= UNKNOWN_FRAMES:
        raise InputError(f"{file} does not state its length; encode it again, to a file")
    # libsndfile only remarks on a WAV or AIFF that ends early. Some writers are a few bytes out.
    remark = r"^ *(?:data|SSND) : (\d+) \(should be (\d+)\)"
    if sizes := re.search(remark, sound.extra_info, re.MULTILINE):
        declared, present = map(int, sizes.groups())
        if declared < UNKNOWN_SIZE and present < 0.99 * declared:
            raise InputError(f"{file} is cut short: it holds {present / declared:.0%} of its audio")


def _mono(channels: Wave) -> Wave:
    """The mean of the live channels: a dead one would halve it, and an inverted one cancel it."""
    if channels.shape[1] == 1:
        return channels[:, 0]
    products = channels.T @ channels
    energy = products.diagonal()
    live = energy >= DEAD_CHANNEL * energy.max()
    signs = np.where(products[energy.argmax()] < 0, -1, 1)
    # Not a matrix product, whose rounding would make the digest differ between machines.
    total = sum(channels[:, index] * np.float32(signs[index]) for index in np.flatnonzero(live))
    return np.asarray(total / live.sum(), dtype=np.float32)
