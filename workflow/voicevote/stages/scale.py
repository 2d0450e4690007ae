"""Record diSpeech's size, and the two constants that scale all its spectrograms to [0, 1]."""

from collections.abc import Sequence
from pathlib import Path

from voicevote import parquet, provenance


def run(shards: Sequence[Path], scale: Path) -> None:
    # Those of a larger grid would be read with the folder.
    for stale in set(shards[0].parent.glob("*.parquet")) - set(shards):
        stale.unlink()
    described = [parquet.about(shard) for shard in shards]
    whole = {
        "vowels": sum(own["vowels"] for own in described),
        "minimum": min(own["minimum"] for own in described),
        "maximum": max(own["maximum"] for own in described),
    }
    provenance.write_json(scale, whole)
