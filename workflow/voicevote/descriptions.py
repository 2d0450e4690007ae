"""How a job is told what to do, and how Snakemake learns that this has changed.

A job is described by a JSON file: the function to call, just the settings that it uses, and digests
of its code, of any files it finds itself and of the jobs before it. The file is named after its own
digest and is an input of the job, so any change gives the job a new input. Snakemake's `params`
would not do: it forgets them when results are moved, and takes them as met when a job is killed.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from voicevote.digests import code_digest, digest, file_digest
from voicevote.report import TEMPLATES


class Jobs:
    """Descriptions of the jobs that write to results/<name>/."""

    def __init__(self, config: Mapping[str, Any], name: str, results: str) -> None:
        self.config, self.name = config, name
        self.jobs: dict[str, str] = {}  # each description's path, by its stage and label
        self.descriptions: dict[str, str] = {}  # by digest
        self.code: dict[str, str] = {}  # the digest of each job's code
        self._results = results

    def _job(
        self,
        stage: str,
        settings: Mapping[str, Any],
        after: Iterable[str] = (),
        plugins: Iterable[str] = (),
        label: str = "",
        data: str = "",
        home: str = "",
        name: str = "",
    ) -> str:
        module = f"voicevote.stages.{stage}"
        name = name or (f"{stage}-{label}" if label else stage)
        self.code[name] = code_digest(module, *plugins)
        job = {
            "stage": module,
            "settings": settings,
            "code": self.code[name],
            "data": data,
            "after": [Path(earlier).stem for earlier in after],
        }
        key = digest(job)[:16]
        self.descriptions[key] = json.dumps(job, sort_keys=True)
        self.jobs[name] = f"{self._results}/{home or self.name}/jobs/{name}/{key}.json"
        return self.jobs[name]

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.config[key] for key in keys}

    def _page(self, stage: str, settings: Mapping[str, Any], after: Iterable[str]) -> str:
        templates = digest([file_digest(file) for file in sorted(TEMPLATES.iterdir())])
        return self._job(stage, settings, after, data=templates)
