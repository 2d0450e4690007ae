"""Helpers that several test files share."""

import csv
import hashlib
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import av
import numpy as np
import pandas as pd
import soundfile
import yaml
from scipy.signal import welch

from voicevote import audio, config, evaluation, klatt, publication
from voicevote.audio import RATE
from voicevote.converters import CONVERTERS
from voicevote.converters.base import Clip
from voicevote.evaluation.predictions import rows as prediction_rows
from voicevote.pipeline import Pipeline
from voicevote.stages import (
    checkpoints,
    convert,
    encoder,
    everyone,
    export,
    features,
    finetune,
    manifest,
    tables,
    train,
    vote,
)

ROOT = Path(__file__).parents[1]
ENCODER = ("model", "layers", "padded", "pooling", "trim")


def vowel(f0=120, formants=(700, 1200, 2600), seconds=1.0, seed=0):
    cycles = np.arange(int(seconds * RATE)) * f0 / RATE
    harmonics = np.arange(1, int(7000 / f0))[:, None]
    wave = (np.cos(2 * np.pi * harmonics * cycles) / harmonics).sum(axis=0)
    for formant in formants:
        wave = klatt.resonate(wave, formant, 100, RATE)
    noise = np.random.default_rng(seed).normal(0, 1e-4, len(wave))
    return (0.3 * wave / np.abs(wave).max() + noise).astype(np.float32)


def f0_of(wave):
    """By autocorrelation, so as not to judge WORLD by WORLD."""
    middle = wave[len(wave) // 4 : -len(wave) // 4]
    fine = np.fft.irfft(np.abs(np.fft.rfft(middle, 2 * len(middle))) ** 2, 16 * len(middle))
    lags = np.arange(8 * RATE // 500, 8 * RATE // 60)
    peaks = lags[(fine[lags] > fine[lags - 1]) & (fine[lags] >= fine[lags + 1])]
    return 8 * RATE / peaks[fine[peaks] > 0.9 * fine[peaks].max()][0]


def formant_of(wave, low, high):
    """The centre of power between two frequencies."""
    frequencies, power = welch(wave, RATE, nperseg=1024)
    band = (frequencies > low) & (frequencies < high)
    return np.average(frequencies[band], weights=power[band])


def clip_of(wave, converter, speaker="a"):
    content = hashlib.md5(wave.tobytes()).hexdigest()
    return Clip(content, audio.Source(Path()), speaker, len(wave) / RATE, converter.measure(wave))


def saved(wave, folder, speaker="a", rate=RATE):
    """A clip that can be read."""
    name = f"{hashlib.md5(wave.tobytes()).hexdigest()}-{rate}.wav"
    source = audio.Source(write_wave(folder / name, wave, rate, subtype="FLOAT"))
    return Clip(audio.examine(source).content, source, speaker, len(wave) / rate)


def write_compressed(path, wave, codec, rate=RATE, variable=False, **options):
    """As a phone or a browser saves it."""
    with av.open(path, "w", options=options) as container:
        track = container.add_stream(codec, rate=rate, layout="mono")
        track.codec_context.qscale = variable
        frame = av.AudioFrame.from_ndarray(np.float32([wave]), format="fltp", layout="mono")
        frame.rate, frame.pts = RATE, 0
        container.mux([*track.encode(frame), *track.encode()])
    return path


def write_wave(path, wave, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, wave, rate, **options)
    return path


def listing(corpus):
    """A `folders` corpus of speakers s01, s02, ... as manifest rows in three folds."""
    return [
        {
            "file": str(file.relative_to(corpus)),
            "speaker": file.parent.name,
            "label": file.parent.parent.name,
            "fold": int(file.parent.name[1:]) % 3,
        }
        for file in sorted(corpus.glob("*/*/*"))
    ]


def write_manifest(corpus, rows):
    """Save the rows, and return the settings that read them."""
    with (corpus / "list.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return {
        "corpus": {"format": "csv", "path": str(corpus / "list.csv")},
        "split": {"column": "fold"},
    }


def run_systems(folder, store, listed, c):
    """The stages from a manifest to each converter's validation, whose files are returned."""
    described, weights = folder / "encoder", folder / "checkpoints"
    encoder.run(described, *(c["features"][key] for key in ENCODER))
    neural = {name: c[name] for name in c["converters"] if CONVERTERS[name].neural}
    checkpoints.run(weights, c["checkpoints"], neural, "")
    for name in c["converters"]:
        voices, converted, encoded, tried = (
            folder / f"{name}-{kind}" for kind in ("voices", "audio", "features", "validation")
        )
        settings = Pipeline(c, "", "").conversion(name)
        convert.run(listed, voices, converted, store, name, checkpoints=weights, **settings)
        centres = folder / f"centres/{name}.parquet"
        features.run(listed, converted, described, encoded, centres, store, store, "cpu", "float32")
        rest = folder / name, tried, store, store, name
        if c["classifier"]["kind"] == "finetune":
            recipe = c["finetune"], c["seed"], "cpu", "float32"
            finetune.run(listed, voices, converted, described, *rest, *recipe)
        else:
            train.run(listed, voices, encoded, *rest, c["classifier"], c["seed"])
    return [folder / f"{name}-validation" for name in c["converters"]]


def make_model(folder, **settings):
    """The stages of `snakemake model` in this process. Returns the model's folder."""
    c = config.resolve(settings)
    c["features"]["precision"] = "float32"
    final, store = folder / "final", folder / "store"
    final.mkdir(parents=True)
    manifest.run(final / "folded", store, c["corpus"], c["split"], c["seed"])
    everyone.run(final / "folded", final / "manifest")
    validation = run_systems(final, store, final / "manifest", c)
    conversions = {name: Pipeline(c, "", "").conversion(name) for name in c["converters"]}
    files = (final / name for name in ("manifest", "encoder", "checkpoints", "model"))
    export.run(*files, store, store, c, conversions, [], validation)
    return final / "model"


def run_stages(folder, **settings):
    """All the stages in this process. Returns the predictions and the summary."""
    c = config.resolve(settings)
    folder.mkdir(exist_ok=True)
    store, listed = folder / "store", folder / "manifest"
    manifest.run(listed, store, c["corpus"], c["split"], c["seed"], c.get("test_corpus"))
    validation = run_systems(folder, store, listed, c)
    probabilities = [folder / name for name in c["converters"]]
    predictions, people, choices = (folder / name for name in ("predictions", "people", "choices"))
    vote.run(listed, probabilities, validation, predictions, people, choices, c["metric"], False)
    written = [
        *(folder / f"{name}.{end}" for name in evaluation.TABLES for end in ("parquet", "csv")),
        *(folder / f"{name}.{end}" for name in publication.TABLES for end in publication.FORMATS),
    ]
    tables.run(
        *(listed, predictions, people, choices, written, folder / "text", "test", ""),
        *(c["metric"], c["seed"], c["labels"], sorted(folder.glob("centres/*"))),
        baselines=c.get("confounds"),
        by=c["report"].get("by"),
    )
    return pd.read_parquet(predictions), pd.read_parquet(folder / "summary.parquet")


def predicted(labels, voices, speakers=None, converter="x", names="ab"):
    """One fold's rows of predictions, from probabilities (voices x recordings x classes)."""
    numbers = np.arange(len(labels)).astype(str)
    cases = pd.DataFrame({"utterance": numbers, "label": list(labels), "fold": "1"})
    cases["speaker"] = numbers if speakers is None else list(speakers)
    targets = [f"v{index}" for index in range(len(voices))]
    blocks = np.array([*voices, np.mean(voices, axis=0)])
    frames = prediction_rows(cases, blocks, targets, list(names), "accuracy", converter, False)
    return pd.concat(frames).assign(synthetic=False)


def start(folder, settings, *options, root=ROOT):
    (folder / "run.yaml").write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", "--cores", "2"]
    return subprocess.Popen(
        [*command, "--configfile", "run.yaml", *options],
        cwd=folder,
        env={**os.environ, "no_proxy": "127.0.0.1"},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


class Run:
    """One call of Snakemake, as a user makes it."""

    def __init__(self, folder, settings, *options, root=ROOT, succeeds=True):
        process = start(folder, settings, *options, root=root)
        self.output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, self.output
        assert "InputFunctionException" not in self.output, self.output
        self.jobs = Counter(re.findall(r"^(?:local)?rule (\w+):", self.output, re.MULTILINE))
        self.stages = set(self.jobs) - {"describe", "all", "scores"}
        self.work = {
            verb: sum(map(int, re.findall(rf": {verb} (\d+) ", self.output)))
            for verb in ("converted", "encoded", "trained")
        }
