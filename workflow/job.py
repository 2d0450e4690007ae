"""The script behind every rule."""

import sys
from typing import Any

snakemake: Any = globals()["snakemake"]

# Snakemake puts this folder last, where an installed voicevote would shadow the one it digested.
sys.path.insert(0, snakemake.scriptdir)

from voicevote import jobs  # noqa: E402

files = dict([*snakemake.input.items(), *snakemake.output.items()])
jobs.run(files, snakemake.log[0], snakemake.wildcards.get("shard"))
