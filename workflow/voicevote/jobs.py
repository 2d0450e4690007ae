"""Run one job as `plan` described it, and tell the user how the run ended."""

import json
import logging
import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from voicevote.errors import InputError
from voicevote.model import README

# An input with this name stands for its folder; see the rule `store`.
MARKER = ".created"
ERROR = "Error: "


def run(files: Mapping[str, Any], log_file: str) -> None:
    """Call the stage that the file `job` describes with its settings and other files, by name.

    Files named `after` only put jobs in order.
    """
    description = json.loads(Path(files["job"]).read_bytes())
    log = logging.getLogger("voicevote")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.handlers = [logging.FileHandler(log_file, "w", "utf-8"), logging.StreamHandler()]
    paths = {
        name: _path(value) if isinstance(value, str) else [_path(item) for item in value]
        for name, value in files.items()
        if name not in ("job", "after")
    }
    try:
        import_module(description["stage"]).run(**paths, **description["settings"])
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
    path = Path(name)
    return path.parent if path.name == MARKER else path
