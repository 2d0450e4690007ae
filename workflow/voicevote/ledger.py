"""The rows of the store that a job used. They are listed beside its description when it ends."""

from collections import defaultdict
from pathlib import Path

from voicevote import provenance

used: dict[Path, set[str]] = defaultdict(set)  # by this process: keys by shelf


def beside(description: Path) -> Path:
    return description.with_suffix(".rows")


def write(description: Path) -> None:
    rows = {"/".join(shelf.parts[-2:]): sorted(keys) for shelf, keys in used.items()}
    provenance.write_json(beside(description), {"rows": rows})


def read(description: Path) -> dict[str, list[str]] | None:
    """Keys by `section/shelf`, or None if the job has not finished."""
    try:
        rows: dict[str, list[str]] = provenance.read_json(beside(description))["rows"]
    except FileNotFoundError, ValueError:
        return None
    return rows
