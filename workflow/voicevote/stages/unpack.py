"""Put an open corpus on disk, from its published archive."""

import zipfile
from pathlib import Path
from urllib.parse import urlsplit

from voicevote import download
from voicevote.corpora import seal


def run(folder: Path, url: str, md5: str) -> None:
    """The archive stays beside the folder, which Snakemake may delete and ask for again."""
    archive = download.fetch(url, folder.parent / Path(urlsplit(url).path).name, md5)
    with zipfile.ZipFile(archive) as members:
        members.extractall(folder)
    seal.close(folder)
