"""A job's needs as Slurm's resources, with the site's own names and limits.

This runs at every start of Snakemake, and imports nothing heavy.
"""

import math
import re
from pathlib import Path
from typing import Any

import yaml

from voicevote.errors import InputError, refuse
from voicevote.home import PROFILE
from voicevote.workload import Needs

SITE = "site.yaml"
NAMES = ("slurm_partition", "slurm_account", "qos", "constraint", "gpu_model")
LIMITS = ("runtime", "mem_mb")
START_MINUTES = 15
MARGIN = 2  # on the time


class Site:
    def __init__(self) -> None:
        """The file is in the working directory's slurm/, or else in the workflow's own."""
        file = Path(PROFILE.name, SITE) if Path(PROFILE.name, SITE).exists() else PROFILE / SITE
        try:
            # All as text: YAML would read the account 0123 as 83, and 24:00:00 as 86,400.
            found = yaml.load(file.read_bytes(), yaml.BaseLoader) or {}
            self.sections: dict[str, dict[str, str]] = {
                kind: {key: value for key, value in (section or {}).items() if value}
                for kind, section in found.items()
            }
        except (yaml.YAMLError, AttributeError) as error:
            raise InputError(f"{file} must have the sections cpu and gpu: {error}") from error
        refuse(str(file), self._problems())
        self.keys = sorted({"gpu", *LIMITS}.union(*self.sections.values()))

    def resources(self, needs: Needs, threads: int, attempt: int) -> dict[str, Any]:
        """Each retry doubles the memory and the time, up to the site's limits."""
        own = self.sections.get("gpu" if needs.gpu else "cpu", {})
        minutes = START_MINUTES + MARGIN * needs.seconds / threads / 60
        asked = {
            key: math.ceil(min(value * 2 ** (attempt - 1), float(own.get(key, math.inf))))
            for key, value in {"runtime": minutes, "mem_mb": needs.megabytes}.items()
        }
        names = {key: value for key, value in own.items() if key in NAMES}
        return {**names, **asked, "gpu": int(needs.gpu)}

    def _problems(self) -> list[str]:
        problems = [f"{kind} is not cpu or gpu" for kind in self.sections.keys() - {"cpu", "gpu"}]
        for kind, section in self.sections.items():
            known = [key for key in (*NAMES, *LIMITS) if kind == "gpu" or key != "gpu_model"]
            for key, value in section.items():
                if key not in known:
                    problems.append(f"{kind}.{key} is not known; choose from {', '.join(known)}")
                elif key in LIMITS and not re.fullmatch("[1-9][0-9]*", str(value)):
                    problems.append(f"{kind}.{key} is {value!r}, and must be a whole number")
        return problems
