"""What the benchmarks share: their arguments, and a timed run of the workflow."""

import argparse
import subprocess
import sys
import time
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
    # The folder may be the user's own, so nothing is written outside its results.
    home = folder.absolute() / "results/_benchmark"
    home.mkdir(parents=True, exist_ok=True)
    manifest, config, log = home / "corpus.csv", home / "config.yaml", home / "output.txt"
    table.to_csv(manifest, index=False)
    corpus = {"corpus": {"format": "csv", "path": str(manifest)}, "split": {"column": "fold"}}
    config.write_text(yaml.safe_dump({"name": "benchmark", **corpus, **settings}))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *(targets or ["scores"]),
        "-s",
        str(SNAKEFILE),
        "--cores",
        "all",
    ]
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


def output(folder: Path) -> str:
    """What the latest run printed."""
    return (folder / "results/_benchmark/output.txt").read_text()


def uar(folder: Path) -> pd.Series:
    """UAR in per cent of each system but the oracle."""
    summary = pd.read_csv(folder / "results/benchmark/tables/summary.csv")
    rows = summary[(summary.metric == "uar") & ~summary.oracle]
    return 100 * rows.set_index(["converter", "method"]).value
