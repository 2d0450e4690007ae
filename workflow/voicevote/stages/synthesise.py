"""Put the demo corpus on disk."""

from pathlib import Path

from voicevote.corpora import demo, seal


def run(folder: Path, speakers: int, takes: int, seed: int) -> None:
    demo.synthesise(folder, speakers, takes, seed)
    seal.close(folder)
