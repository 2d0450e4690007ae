"""A span of an audio file, in blocks of frames x channels. The content decides its format.

libsndfile reads most formats, and FFmpeg those of phones and browsers. It also reads MP3, of which
libsndfile drops all that lies beyond its guess of the length.
"""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
lazy import av

from voicevote import limits
from voicevote.errors import WrongFileError

BLOCK = 1 << 19  # frames
UNKNOWN_SIZE = 0x7FFF_0000  # a WAV written to a pipe declares at least this many bytes
UNKNOWN_FRAMES = 2**63 - 1
OVERSHOOT = 0.5  # seconds by which a span may pass the end of its file, as in Kaldi
RUN_UP = 1  # seconds decoded before a span, for a compressed frame needs those before it
SLACK = 0.25  # seconds by which a file may fall short of its stated length, as encoders pad

# Others, such as playlists, could make FFmpeg open further files or addresses.
CONTAINERS = "mov,matroska,aac,amr,asf,mp3"
NOT_AUDIO = {
    b"version https://git-lfs": "is a Git LFS pointer; fetch the audio with `git lfs pull`",
    b"\x00\x05\x16\x07": "is macOS's note on another file, and no recording; leave it out",
}

Block = tuple[NDArray[np.float32], int]  # and its rate


def blocks(file: Path, start: float, end: float) -> Iterator[Block]:
    """Each span opens the file, as OGG seeks truly only once."""
    with file.open("rb") as stream:
        if not (head := stream.read(32)):
            raise WrongFileError("is empty")
    for signature, reason in NOT_AUDIO.items():
        if head.startswith(signature):
            raise WrongFileError(reason)
    # Given a name, libsndfile would guess a format from it; given a stream, it seeks more slowly.
    with (
        suppress(soundfile.LibsndfileError),
        soundfile.SoundFile(os.open(file, os.O_RDONLY)) as sound,
    ):
        if sound.format != "MP3":
            try:
                yield from _libsndfile(sound, start, end)
            except soundfile.LibsndfileError as error:
                raise WrongFileError(
                    f"is not readable audio, or is cut short: {error.error_string}"
                ) from error
            return
    yield from _ffmpeg(file, start, end)


def check_duration(seconds: float) -> None:
    if seconds > 3600 * limits.HOURS:
        raise WrongFileError(
            f"lasts over {limits.HOURS} hours, the limit for one recording; "
            "list its parts with the columns start and end"
        )


def _libsndfile(sound: soundfile.SoundFile, start: float, end: float) -> Iterator[Block]:
    _check_header(sound)
    rate, seconds = sound.samplerate, sound.frames / sound.samplerate
    _check_span(seconds, start, end)
    first, last = (round(min(time, seconds) * rate) for time in (start, max(start, end)))
    position = max(first - RUN_UP * rate, 0) if sound.seekable() else 0
    if position:
        sound.seek(position)
    while position < last:
        block = sound.read(min(BLOCK, last - position), dtype="float32", always_2d=True)
        if not len(block):
            break
        yield block[max(first - position, 0) :], rate
        position += len(block)
    _check_reached(position / rate, last / rate)


def _ffmpeg(file: Path, start: float, end: float) -> Iterator[Block]:
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    try:
        with file.open("rb") as opened, av.open(opened, "r", options=options) as container:
            if not container.streams.audio:
                raise WrongFileError("has no sound track")
            yield from _track(container, start, end)
    except av.FFmpegError as error:
        raise WrongFileError(f"is not readable audio, or is cut short: {error.strerror}") from error


def _track(container: av.container.InputContainer, start: float, end: float) -> Iterator[Block]:
    track, kind = container.streams.audio[0], container.format.name
    tick, origin = float(track.time_base or 0), track.start_time or 0
    # An MP3 has a start if its encoder left a header. Other lengths are guessed from the bit rate.
    stated = (track.duration or 0) * tick * ("mov" in kind or (kind == "mp3" and origin > 0))
    if stated:
        _check_span(stated, start, end)
    if seeking := start > RUN_UP:
        container.seek(origin + int((start - RUN_UP) / tick), stream=track)
    position, rate, pending = None, 1, []
    for frame in _frames(container):
        if position is None:
            rate = frame.rate
            position = round(((frame.pts or 0) - origin) * tick * rate) if seeking else 0
        first, last = (round(min(max(t * rate - position, 0), BLOCK)) for t in (start, end))
        pending.append(frame.to_ndarray()[:, first:last])
        position += frame.samples
        if len(pending) * frame.samples >= BLOCK:
            yield np.hstack(pending, dtype=np.float32).T, rate
            pending = []
        if position >= end * rate:
            break
    reached = position / rate if position else 0
    _check_reached(reached, min(stated, end))
    _check_span(reached, start, end)
    if pending:
        yield np.hstack(pending, dtype=np.float32).T, rate


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    """As floats, with a row for each channel. Tags may lie between an MP3's frames."""
    planar = av.AudioResampler("fltp")
    for packet in container.demux(container.streams.audio[0]):
        with suppress(*[av.InvalidDataError] * (container.format.name == "mp3")):
            for frame in packet.decode():
                try:
                    yield from planar.resample(frame)
                except ValueError as error:
                    raise WrongFileError("changes its rate or channels on the way") from error


def _check_header(sound: soundfile.SoundFile) -> None:
    """libsndfile only remarks on a file that ends early. Some writers are a few bytes out."""
    # A live recorder may leave an Ogg stream unclosed, but after a whole page.
    if "lacks an end-of-stream" in sound.extra_info and "Junk after" in sound.extra_info:
        raise WrongFileError("is cut short within a page")
    if sound.frames >= UNKNOWN_FRAMES:
        raise WrongFileError("does not state its length; encode it again, to a file")
    remark = r"^ *(?:data|SSND) : (\d+) \(should be (\d+)\)"
    if sizes := re.search(remark, sound.extra_info, re.MULTILINE):
        declared, present = map(int, sizes.groups())
        if declared < UNKNOWN_SIZE and present < 0.99 * declared:
            raise WrongFileError(f"is cut short: it holds {present / declared:.0%} of its audio")


def _check_span(seconds: float, start: float, end: float) -> None:
    if math.isfinite(end) and end > seconds + OVERSHOOT:
        raise WrongFileError(f"lasts {seconds:.2f} s, and has no span {start} to {end} s")
    check_duration(min(end, seconds) - start)


def _check_reached(reached: float, stated: float) -> None:
    if reached < stated - SLACK:
        raise WrongFileError(f"is cut short: it ends at {reached:.2f} s, before {stated:.2f} s")
