"""`voicevote run`: Snakemake, on the workflow that came with this package."""

import os
import shutil
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

lazy from snakemake.cli import get_profile_dir

from voicevote.errors import InputError
from voicevote.home import PROFILE, SNAKEFILE


def run(config: Path, options: Sequence[str]) -> None:
    if not config.is_file():
        raise InputError(f"There is no config {config}. `voicevote init CORPUS` writes one.")
    # Snakemake keeps the last of an option's values, so the user's come after the defaults.
    defaults = ["--configfile", str(config.absolute()), "-s", str(SNAKEFILE)]
    # A login node's cores say nothing of those that a job should ask for.
    if not _uses_slurm(options):
        defaults += ["--cores", "all"]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *defaults, *options])


def _uses_slurm(options: Sequence[str]) -> bool:
    """If so, and Snakemake would find no such profile, copy ours here to be filled in."""
    words = [word for option in options for word in option.split("=", 1)]
    if ("--profile", PROFILE.name) not in pairwise(words):
        return False
    if not get_profile_dir(PROFILE.name):
        Path(PROFILE.name).mkdir(exist_ok=True)
        for file in PROFILE.glob("*.yaml"):
            if not (copy := Path(PROFILE.name, file.name)).exists():
                shutil.copyfile(file, copy)
        print(
            "The profile is now in slurm/. Your cluster's names go in site.yaml.", file=sys.stderr
        )
    return True
