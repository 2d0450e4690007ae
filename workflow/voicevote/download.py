"""Fetch a published file, and keep it only if it is the right one."""

import http.client
import shutil
import urllib.request
import uuid
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from voicevote.errors import InputError

TIMEOUT_SECONDS = 60


def fetch(url: str, path: Path, objection: Callable[[Path], str | None]) -> None:
    """Save the file at `url` as `path`, unless `objection` has words for what is wrong with it."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    advice = f"Download it by hand and save it as {path}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
            tqdm.wrapattr(response, "read", total=response.length, desc=path.name) as source,
            partial.open("wb") as file,
        ):
            shutil.copyfileobj(source, file)
        if fault := objection(partial):
            raise InputError(f"{url} gave a file that {fault}. {advice}")
        partial.replace(path)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"{url} could not be downloaded: {error}. {advice}") from error
    finally:
        if partial.exists():
            partial.unlink()
