"""The neural converters' rounding, memory, and speed beside the original programs' way.

That way is float32 and one pair at a time on all cores. It encodes the source for every pair, and
the target too, except in kNN-VC. It runs our networks in torch's ordinary layers and memory layout.
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import soundfile
import torch

import harness
from voicevote import audio, checkpoints, config, converters
from voicevote.audio import RATE, Source, Wave
from voicevote.converters.base import Clip, Voice
from voicevote.converters.neural import Neural, Setup
from voicevote.converters.triaan import log_mel
from voicevote.networks import hardware
from voicevote.parallel import cores, in_threads

CLIP_SECONDS, REFERENCE_CLIPS = 4, 30
CORPUS_CLIPS, TARGETS = 1000, 8  # the job that times are scaled to
# Clips that are timed. Diff-VC is timed at two numbers of steps, and its times drawn out to 30.
CLIPS = {"knnvc": 6, "triaan": 6, "diffvc": 2}
PLAIN_PAIRS = {"knnvc": 12, "triaan": 2, "diffvc": 1}
# Targets that are timed. With fewer than all, a source's encoding is shared less than it would be.
SOME = {"knnvc": TARGETS, "triaan": 3, "diffvc": 1}
STEPS = (1, 3)
LONG_SECONDS = {"knnvc": 600, "triaan": 600, "diffvc": 120}  # Diff-VC takes 30 s at a time

DEFAULTS = config.resolve({"corpus": {"format": "demo"}})

Model = Neural[Any, Any]
Build = Callable[..., Model]  # from a precision and any other settings


class Cost(NamedTuple):
    target: float  # seconds
    pair: float


def speech(files: Sequence[str], folder: Path) -> Iterator[Clip]:
    """The corpus joined and cut anew. Lengths vary as in use, for a kernel suits just one."""
    rng, rest = np.random.default_rng(0), np.zeros(0, np.float32)
    for index, file in enumerate(files):
        rest = np.concatenate([rest, audio.read(Source(Path(file)))])
        if len(rest) >= (length := int(CLIP_SECONDS * RATE * rng.uniform(0.97, 1.03))):
            wave, rest, path = rest[:length], rest[length:], folder / f"{index}.wav"
            soundfile.write(path, wave, RATE, "FLOAT")
            yield Clip(audio.examine(Source(path)).content, Source(path), "", length / RATE)


def convert(model: Model, clip: Clip, voices: Sequence[Voice]) -> list[Wave]:
    return list(model.convert(model.read(clip), Voice("", [clip]), voices))


def clock() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def warm_up(model: Model, clip: Clip, voice: Voice) -> None:
    group = next(model.prepare([Voice("", voice.reference[:1])]))
    next(model.convert(model.read(clip)[: model.rate // 4], Voice("", [clip]), group))


def ours(model: Model, clips: Sequence[Clip], voices: Sequence[Voice]) -> Cost:
    warm_up(model, clips[0], voices[0])
    start, converting = clock(), 0.0
    for group in model.prepare(voices):

        def store(clip: Clip, group: Sequence[Voice] = group) -> object:
            return [audio.pack(wave, "") for wave in convert(model, clip, group)]

        converting -= clock()
        list(in_threads(store, clips, model.workers))
        converting += clock()
    preparing = clock() - start - converting
    return Cost(preparing / len(voices), converting / len(clips) / len(voices))


def plain(model: Model, clips: Sequence[Clip], voices: Sequence[Voice], pool: bool) -> Cost:
    files, device = model.setup.files, model.setup.device
    loaders = model.loaders(model.settings)
    model.parts = {role: load(files[role]).to(device) for role, load in loaders.items()}
    model.workers = 1  # so that each operation has all cores
    warm_up(model, clips[0], voices[0])
    start = clock()
    once = 0.0
    if pool:
        next(model.prepare(voices))
        once = clock() - start
    for index, clip in enumerate(clips):
        voice = voices[index % len(voices)]
        convert(model, clip, [voice] if pool else next(model.prepare([voice])))
    return Cost(once / len(voices), (clock() - start - once) / len(clips))


def speed(name: str, build: Build, stream: Iterator[Clip]) -> Iterator[dict[str, Any]]:
    voices = [Voice("", list(islice(stream, REFERENCE_CLIPS))) for _ in range(SOME[name])]
    few, timed = (list(islice(stream, counts[name])) for counts in (PLAIN_PAIRS, CLIPS))

    def cost(precision: str, measure: Callable[[Model], Cost]) -> Cost:
        if name != "diffvc":
            return measure(build(precision))
        first, second = (np.array(measure(build(precision, steps=steps))) for steps in STEPS)
        further = DEFAULTS[name]["steps"] - STEPS[0]
        return Cost(*(first + (second - first) * further / np.ptp(STEPS)))

    costs = {"original's way": cost("float32", lambda m: plain(m, few, voices, name == "knnvc"))}
    native = str(hardware.choose("auto", "auto")[1]).removeprefix("torch.")
    for precision in dict.fromkeys(["float32", native]):
        costs[precision] = cost(precision, lambda model: ours(model, timed, voices))
    pairs = CORPUS_CLIPS * TARGETS
    seconds = {way: target * TARGETS + pair * pairs for way, (target, pair) in costs.items()}
    for way, (target, pair) in costs.items():
        yield {
            "way": way,
            "target s": target,
            "pair s": pair,
            "converted s/s": pairs * CLIP_SECONDS / seconds[way],
            "times faster": seconds["original's way"] / seconds[way],
        }


def rounding(name: str, build: Build, stream: Iterator[Clip]) -> Iterator[dict[str, Any]]:
    """bfloat16 against float32, for a second of speech with a short reference."""
    clip, *reference = islice(stream, 3)

    def converted(model: Model) -> Wave:
        model.workers = 1
        group = next(model.prepare([Voice("", reference)]))
        return next(model.convert(model.read(clip)[: model.rate], Voice("", [clip]), group))

    exact, rounded = (converted(build(precision)) for precision in ("float32", "bfloat16"))
    mels = [20 * log_mel(torch.tensor(wave)) for wave in (exact, rounded)]
    yield {
        "SNR dB": 10 * np.log10(np.sum(exact**2) / np.sum((rounded - exact) ** 2)),
        "mel error dB": float((mels[0] - mels[1]).abs().mean()),
    }


def memory(name: str, build: Build, stream: Iterator[Clip]) -> Iterator[dict[str, Any]]:
    """The process's peak for a long source, with one diffusion step. Run one at a time."""
    model = build("auto", **({"steps": 1} if name == "diffvc" else {}))
    model.workers = 1
    clips = list(islice(stream, LONG_SECONDS[name] // CLIP_SECONDS))
    reference = list(islice(stream, 3600 // CLIP_SECONDS if name == "knnvc" else REFERENCE_CLIPS))
    group = next(model.prepare([Voice("", reference)]))
    start = clock()
    wave = np.concatenate([clip.read(model.rate) for clip in clips])
    (output,) = model.convert(wave, Voice("", clips[:1]), group)
    yield {
        "reference s": sum(clip.seconds for clip in reference),
        "output s": len(output) / RATE,
        "finite": np.isfinite(output).all(),
        "pair s": clock() - start,
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
    }


def built(name: str, folder: str, precision: str, **settings: int) -> Model:
    needed = checkpoints.needed(name, DEFAULTS[name], DEFAULTS["checkpoints"] | {"folder": folder})
    files = {role: file.path for role, file in needed.items()}
    setup = Setup(files, DEFAULTS[name] | settings, *hardware.choose("auto", precision), seed=0)
    model: Model = converters.find(name)(setup)
    return model


def main() -> None:
    measures = {measure.__name__: measure for measure in (speed, rounding, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("manifest", type=Path, help="CSV whose `file`s hold 75 minutes of speech")
    parser.add_argument("--checkpoints", default="checkpoints", help="published or stand-in files")
    parser.add_argument("--converters", nargs="+", default=list(CLIPS), choices=CLIPS)
    arguments = parser.parse_args()
    print(f"{hardware.choose('auto', 'auto')[0]}, {cores()} cores")
    files = harness.read_manifest(arguments.manifest).file
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            {"converter": name, **row}
            for name in arguments.converters
            for row in measures[arguments.measure](
                name, partial(built, name, arguments.checkpoints), speech(files, Path(scratch))
            )
        ]
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
