"""Fetch a published file once and prove that it is the right one."""

import http.client
import shutil
import urllib.request
import uuid
from pathlib import Path

from tqdm import tqdm

from voicevote.digests import file_digest
from voicevote.errors import InputError

TIMEOUT_SECONDS = 60


def fetch(url: str, path: Path, md5: str) -> Path:
    """Make `path` hold the file at `url`, unless it already does."""
    if path.exists() and file_digest(path, "md5") == md5:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    advice = f"You can also download it by hand and save it as {path}."
    try:
        with (
            urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
            tqdm.wrapattr(response, "read", total=response.length, desc=path.name) as source,
            partial.open("wb") as file,
        ):
            shutil.copyfileobj(source, file)
        if (found := file_digest(partial, "md5")) != md5:
            raise InputError(f"{url} gave a file with MD5 {found}, not {md5}. {advice}")
        return partial.replace(path)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"{url} could not be downloaded: {error}. {advice}") from error
    finally:
        partial.unlink(missing_ok=True)
