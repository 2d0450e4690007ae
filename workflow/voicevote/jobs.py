"""Run one job as `plan` described it, and tell the user how the run ended."""

import json
import logging
import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from voicevote import allocator, ledger, provenance
from voicevote.damage import MARKER
from voicevote.errors import InputError
from voicevote.model import README
from voicevote.shards import Shard

ERROR = "Error: "


def run(files: Mapping[str, Any], log_file: str, shard: str | None = None) -> None:
    """Call the stage that the file `job` describes with its settings and other files, by name.

    Files whose names start with `after` only put jobs in order. A shard calls `fill` and not `run`:
    it only adds its part to the store, where the stage's own job finds it.
    """
    allocator.retain()
    job = Path(files["job"])
    description = json.loads(job.read_bytes())
    provenance.job.update(job=f"{job.parent.name}/{job.stem}", code=description["code"])
    log = logging.getLogger("voicevote")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.handlers = [logging.FileHandler(log_file, "w", "utf-8"), logging.StreamHandler()]
    paths = {
        name: _path(value) if isinstance(value, str) else [_path(item) for item in value]
        for name, value in files.items()
        if name != "job" and not name.startswith("after")
    }
    try:
        with allocator.lasting():
            stage, settings = import_module(description["stage"]), description["settings"]
        if shard is None:
            ledger.beside(job).unlink(missing_ok=True)
            stage.run(**paths, **settings)
            ledger.write(job)
        else:
            stage.fill(Shard(int(shard), settings.pop("shards")), **paths, **settings)
    except Exception as error:
        log.error("%s%s", ERROR, error, exc_info=not isinstance(error, InputError | OSError))
        sys.exit(1)


def outcome(
    tables: Iterable[str], reports: Iterable[str], models: Iterable[str], since: float
) -> str:
    """The printed tables that this run made, and where they, its reports and models are."""

    def new(names: Iterable[str]) -> list[Path]:
        paths = [Path(name).absolute() for name in names]
        return [path for path in paths if path.exists() and path.stat().st_mtime >= since]

    parts = [
        f"\n{table.read_text(encoding='utf-8')}\nThe full table is in {table.with_suffix('.csv')}\n"
        for table in new(tables)
    ]
    parts += [f"Report: {report}\n" for report in new(reports)]
    for model in new(models):
        parts.append(f"\n{(model / README).read_text(encoding='utf-8')}\nModel: {model}\n")
    return "".join(parts)


def failures(logs: Iterable[Path], since: float) -> str:
    """The errors of this run's jobs, which Snakemake's own messages push off the screen."""
    texts = [log.read_text(encoding="utf-8") for log in logs if log.stat().st_mtime >= since]
    errors = dict.fromkeys(text[text.index(ERROR) :] for text in texts if ERROR in text)
    return "".join(f"\n{error}\n" for error in errors)


def _path(name: str) -> Path:
    """A marker stands for its section of the store."""
    path = Path(name)
    return path.parent if path.name == MARKER else path
