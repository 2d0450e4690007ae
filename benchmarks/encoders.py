"""Time features as their job takes them, beside a plain transformers loop. Loading is left out."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import torch

import harness
import plain
from voicevote import allocator, audio, config, provenance
from voicevote.encoders import hub, loading
from voicevote.networks import hardware
from voicevote.parallel import cores, in_threads
from voicevote.stages import encoder

WAV2VEC2 = "facebook/wav2vec2-base-960h"


def ours(files: Sequence[str], folder: Path, **settings: object) -> float:
    """Seconds for each file, after a first one on each core."""
    chosen = config.resolve({"corpus": {"format": "demo"}, "features": settings})["features"]
    place, dtype = hardware.choose(chosen.pop("device"), chosen.pop("precision"))
    encoder.run(folder / "encoder.json", **chosen)
    described = provenance.read_json(folder / "encoder.json")
    model = loading.load(described, hub.locate(chosen["model"]), place, dtype)

    def features(file: str) -> object:
        return loading.features(model, audio.read(audio.Source(Path(file))))

    workers = hardware.workers(place)
    torch.set_num_threads(1)
    list(in_threads(features, files[:workers], workers))
    start = time.perf_counter()
    list(in_threads(features, files, workers))
    torch.set_num_threads(cores())
    return (time.perf_counter() - start) / len(files)


def minutes(files: Sequence[str], count: int, folder: Path) -> list[str]:
    """Recordings of 60 s, joined from the corpus's."""
    speech = np.concatenate([audio.read(audio.Source(Path(file))) for file in files[: 20 * count]])
    paths = [str(folder / f"{number}.flac") for number in range(count)]
    for path, wave in zip(paths, np.resize(speech, (count, 60 * audio.RATE)), strict=True):
        soundfile.write(path, wave, audio.RATE)
    return paths


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sample", type=int, default=24, help="files; a quarter as many of 60 s")
    arguments = parser.parse_args()
    files = list(harness.read_manifest(arguments.manifest).file.sample(frac=1, random_state=1))
    short = files[: arguments.sample]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cases = {
            "Whisper": (arguments.model, False, short),
            "Whisper, padded": (arguments.model, True, short),
            "Whisper, 60 s": (arguments.model, False, minutes(files, len(short) // 4, folder)),
            "wav2vec 2.0": (WAV2VEC2, False, short),
        }
        rows = {title: {"plain": plain.seconds(m, own)} for title, (m, _, own) in cases.items()}
        allocator.retain()  # as every job does
        for title, (model, padded, own) in cases.items():
            rows[title] |= {
                layers: ours(own, folder, model=model, padded=padded, layers=layers)
                for layers in ("early", "all")
            }
    times = pd.DataFrame(rows).T
    faster = times.drop(columns="plain").rdiv(times.plain, axis=0)
    print(pd.concat({"seconds a file": times, "times faster": faster}, axis=1).round(3).to_string())


if __name__ == "__main__":
    main()
