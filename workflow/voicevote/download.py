"""Fetch a published file, and keep it only if it is the right one."""

import http.client
import shutil
import urllib.request
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from voicevote import atomic
from voicevote.errors import InputError

TIMEOUT_SECONDS = 60


def fetch(url: str, path: Path, objection: Callable[[Path], str | None]) -> None:
    """Save the file at `url` as `path`, unless `objection` has words for what is wrong with it."""
    advice = f"Download it by hand and save it as {path}"
    try:
        with atomic.whole(path) as draft:
            with (
                urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
                tqdm.wrapattr(response, "read", total=response.length, desc=path.name) as source,
                draft.open("wb") as file,
            ):
                shutil.copyfileobj(source, file)
            if fault := objection(draft):
                raise InputError(f"{url} gave a file that {fault}. {advice}")
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"{url} could not be downloaded: {error}. {advice}") from error
