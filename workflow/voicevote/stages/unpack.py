"""Put an open corpus on disk, from its published archive."""

import zipfile
from pathlib import Path
from urllib.parse import urlsplit

from voicevote import atomic, download
from voicevote.corpora import seal
from voicevote.digests import file_digest


def run(folder: Path, url: str, md5: str) -> None:
    """The archive stays beside the folder, which Snakemake may delete and ask for again."""

    def objection(file: Path) -> str | None:
        found = file_digest(file, "md5")
        return None if found == md5 else f"has the MD5 {found}, not {md5}"

    archive = folder.parent / Path(urlsplit(url).path).name
    if not archive.exists() or objection(archive):
        download.fetch(url, archive, objection)
    with zipfile.ZipFile(archive) as members, atomic.whole(folder) as draft:
        members.extractall(draft)
        seal.close(draft)
