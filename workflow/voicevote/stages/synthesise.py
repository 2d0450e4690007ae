"""Put the demo corpus on disk."""

from pathlib import Path

from voicevote import atomic
from voicevote.corpora import demo, seal


def run(folder: Path, speakers: int, takes: int, seed: int) -> None:
    with atomic.whole(folder) as draft:
        demo.synthesise(draft, speakers, takes, seed)
        seal.close(draft)
