"""`voicevote run`: Snakemake, on the workflow that came with this package."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from voicevote.errors import InputError
from voicevote.home import SNAKEFILE


def run(config: Path, options: Sequence[str]) -> None:
    if not config.is_file():
        raise InputError(f"There is no config {config}. `voicevote init CORPUS` writes one.")
    # Snakemake keeps the last of an option's values, so the user's come after the defaults.
    defaults = ["--configfile", str(config.absolute()), "-s", str(SNAKEFILE), "--cores", "all"]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *defaults, *options])
