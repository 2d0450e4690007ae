"""Fetch the checkpoints that are missing, try them all, and record exactly which they are."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from voicevote import converters, download, provenance
from voicevote.checkpoints import Checkpoint, needed, state
from voicevote.digests import file_digest
from voicevote.errors import InputError, WrongFileError, refuse


def run(
    checkpoints: Path,
    source: Mapping[str, Any],
    settings: Mapping[str, Mapping[str, Any]],
    planned: str,
) -> None:
    """`settings` has a section for each neural converter; see `checkpoints.edits` for `planned`."""
    described = provide(source, settings)
    found = state(f for name in settings for f in needed(name, settings[name], source).values())
    record = {"converters": described, "planned": planned, "found": found}
    provenance.write_json(checkpoints, record)


def provide(
    source: Mapping[str, Any], settings: Mapping[str, Mapping[str, Any]]
) -> dict[str, dict[str, dict[str, str]]]:
    """Each converter's files by role."""
    files = {name: needed(name, section, source) for name, section in settings.items()}
    problems = []
    for name, roles in files.items():
        loaders = converters.find(name).loaders(settings[name])
        for role, file in roles.items():
            try:
                _provide(file, partial(_objection, file, loaders[role]))
            except InputError as error:
                problems.append(f"{file.name}: {error}")
    refuse("The checkpoints", problems)
    return {
        name: {
            role: {
                "name": file.name,
                "path": str(file.path),
                "url": file.url,
                "sha256": file_digest(file.path),
            }
            for role, file in roles.items()
        }
        for name, roles in files.items()
    }


def _provide(file: Checkpoint, objection: Callable[[Path], str | None]) -> None:
    """A file that is there is never replaced, for it may be the user's only copy."""
    if not os.path.lexists(file.path):
        download.fetch(file.url, file.path, objection)
    elif fault := objection(file.path):
        raise InputError(
            f"the file {fault}. Delete it to have it fetched again, "
            f"or download {file.url} by hand and save it as {file.path}"
        )


def _objection(file: Checkpoint, load: Callable[[Path], object], path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            if stream.read(64).lstrip().startswith(b"<"):
                return "is a web page, such as Google Drive sends in a large file's place"
        load(path)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    except WrongFileError as error:
        return str(error)
    if file.sha256 and (found := file_digest(path)) != file.sha256:
        return (
            f"has the SHA-256 {found}, not {file.sha256} "
            "(checkpoints.sha256 can name another that you mean to use)"
        )
    return None
