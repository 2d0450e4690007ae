"""Make a model of five voices, and time it through Python and the command."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import psutil
import soundfile

import harness
import voicevote
from harness import command, seconds
from voicevote import audio

CLIP_SECONDS = 4
TAUGHT = 144  # recordings for the model, whose speed does not depend on their number


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--many", type=int, default=15, help="files, and then ten times as many")
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest).sample(frac=1, random_state=0)
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"features": {"model": arguments.model}, "model": {"converter": "warp"}}
        made = harness.run(Path(scratch), table[-TAUGHT:], "model", **settings)
        times = {f"a model from {TAUGHT} recordings, by the workflow": made.seconds}
        times |= _times(Path(scratch), list(table.file), arguments.many)
    print(pd.Series(times).round(3).to_string())


def _times(scratch: Path, files: list[str], many: int) -> dict[str, float]:
    folder = scratch / "results/benchmark/model"
    times = {"voicevote --help": median(command("--help") for _ in range(9))}
    times["load, with imports"] = seconds(voicevote.load, folder)
    model = voicevote.load(folder)
    clips = [scratch / f"{number}.wav" for number in range(21)]
    # No two have the same length, for which the first would leave its kernels to the second.
    lengths = np.linspace(CLIP_SECONDS - 0.2, CLIP_SECONDS + 0.2, len(clips)) * audio.RATE
    for clip, file, length in zip(clips, files, np.roll(lengths, 11), strict=False):
        wave = audio.read(audio.Source(Path(file)))
        soundfile.write(clip, np.resize(wave, int(length)), audio.RATE)
    first, *rest = (seconds(model.predict, clip) for clip in clips)
    times |= {"the first 4 s clip": first, "a later 4 s clip, median": median(rest)}
    times["the command on one clip"] = command("predict", folder, clips[0])
    for count in (many, 10 * many):
        taken = seconds(model.predict, files[:count])
        times[f"{count} files ({psutil.Process().memory_info().rss / 1e9:.1f} GB)"] = taken
    times[f"the command on {count} files"] = command("predict", folder, *files[:count])
    return times


if __name__ == "__main__":
    main()
