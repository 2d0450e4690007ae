"""Put a corpus on disk when the user has none: synthesise the demo, or download an open one."""

import zipfile
from pathlib import Path
from urllib.parse import urlsplit

from voicevote import download
from voicevote.corpora import demo, seal


def synthesise(folder: Path, speakers: int, takes: int, seed: int) -> None:
    demo.synthesise(folder, speakers, takes, seed)
    seal.close(folder)


def unpack(folder: Path, url: str, md5: str) -> None:
    """The archive stays beside the folder, which Snakemake may delete and ask for again."""
    archive = download.fetch(url, folder.parent / Path(urlsplit(url).path).name, md5)
    with zipfile.ZipFile(archive) as members:
        members.extractall(folder)
    seal.close(folder)
