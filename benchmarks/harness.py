"""What the benchmarks share: their arguments, and a timed run of the workflow."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil
import yaml

SNAKEFILE = Path(__file__).parents[1] / "Snakefile"


class Timed(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of Snakemake and its jobs together


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("manifest", type=Path, help="CSV with file, speaker, label and fold")
    arguments.add_argument("--model", default="openai/whisper-base")
    return arguments


def read_manifest(manifest: Path) -> pd.DataFrame:
    table = pd.read_csv(manifest, dtype=str, keep_default_na=False)
    return table.assign(file=[str(manifest.resolve().parent / file) for file in table.file])


def run(folder: Path, table: pd.DataFrame, *targets: str, **settings: Any) -> Timed:
    """Run the workflow in the folder on these recordings, as an experiment named `benchmark`.

    Without targets it stops at the tables.
    """
    table.to_csv(manifest := _home(folder) / "corpus.csv", index=False)
    corpus = {"corpus": {"format": "csv", "path": str(manifest)}, "split": {"column": "fold"}}
    return workflow(folder, *(targets or ["scores"]), **{"name": "benchmark", **corpus, **settings})


def workflow(folder: Path, *targets: str, **settings: Any) -> Timed:
    config, log = _home(folder) / "config.yaml", _home(folder) / "output.txt"
    config.write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-m", "snakemake", *targets, "-s", str(SNAKEFILE), "--cores", "all"]
    with log.open("w") as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [*command, "--configfile", str(config)], cwd=folder, stdout=output, stderr=output
        )
        while process.poll() is None:
            with suppress(psutil.Error):  # a job can end while it is being measured
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if process.returncode:
        sys.exit(log.read_text())
    return Timed(time.perf_counter() - start, peak / 1e9)


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def command(*arguments: object) -> float:
    """The seconds that `voicevote` takes."""
    words = [str(Path(sys.executable).with_name("voicevote")), *map(str, arguments)]
    return seconds(subprocess.run, words, check=True, capture_output=True)


def output(folder: Path) -> str:
    """What the latest run printed."""
    return (_home(folder) / "output.txt").read_text()


def uar(folder: Path) -> pd.Series:
    """UAR in per cent of each system but the oracle."""
    summary = pd.read_csv(folder / "results/benchmark/tables/summary.csv")
    rows = summary[(summary.metric == "uar") & ~summary.oracle]
    return 100 * rows.set_index(["converter", "method"]).value


def _home(folder: Path) -> Path:
    """The folder may be the user's own, so nothing is written outside its results."""
    home = folder.absolute() / "results/_benchmark"
    home.mkdir(parents=True, exist_ok=True)
    return home
