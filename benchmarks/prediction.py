"""Time a model through Python and through the command, on one clip and on many."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import soundfile

import harness
import voicevote
from voicevote import audio

COMMAND = str(Path(sys.executable).with_name("voicevote"))
CLIP_SECONDS = 4


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def command(*arguments: object) -> float:
    words = [COMMAND, *map(str, arguments)]
    return seconds(subprocess.run, words, check=True, capture_output=True)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("folder", type=Path, help="a model that needs no enrolment")
    parser.add_argument("--many", type=int, default=60, help="files, and then ten times as many")
    arguments = parser.parse_args()
    files = list(harness.read_manifest(arguments.manifest).file.sample(frac=1, random_state=0))

    times = {"voicevote --help": np.median([command("--help") for _ in range(9)])}
    times["load, with imports"] = seconds(voicevote.load, arguments.folder)
    model = voicevote.load(arguments.folder)
    with tempfile.TemporaryDirectory() as scratch:
        clips = [Path(scratch, f"{number}.wav") for number in range(21)]
        # No two have the same length, for which the first would leave its kernels to the second.
        lengths = np.linspace(CLIP_SECONDS - 0.2, CLIP_SECONDS + 0.2, len(clips)) * audio.RATE
        for clip, file, length in zip(clips, files, np.roll(lengths, 11), strict=False):
            wave = audio.read(audio.Source(Path(file)))
            soundfile.write(clip, np.resize(wave, int(length)), audio.RATE)
        first, *rest = (seconds(model.predict, clip) for clip in clips)
        times |= {"the first 4 s clip": first, "a later 4 s clip, median": np.median(rest)}
        times["the command on one clip"] = command("predict", arguments.folder, clips[0])
    for count in (arguments.many, 10 * arguments.many):
        taken = seconds(model.predict, files[:count])
        times[f"{count} files ({psutil.Process().memory_info().rss / 1e9:.1f} GB)"] = taken
    times[f"the command on {count} files"] = command("predict", arguments.folder, *files[:count])
    print(pd.Series(times).round(3).to_string())


if __name__ == "__main__":
    main()
