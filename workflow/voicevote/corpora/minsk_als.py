"""The Minsk 2020 sustained vowels (Vashkevich and Rushkevich 2021, GPL-3.0): ALS or healthy."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora.base import Recording, audio_files

NAME = re.compile(r"(.*/)?(?P<group>ALS|HC)/(?P<id>\d+)_(?P<vowel>[ai])\.\w+", re.IGNORECASE)


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
    for file, name in audio_files(path):
        if match := NAME.fullmatch(name):
            group, vowel = match["group"].upper(), match["vowel"].lower()
            # Three ids occur in both groups, for different people.
            speaker = f"{group}-{match['id']}"
            yield Recording(
                f"{speaker}_{vowel}", file, speaker, group, name, columns={"vowel": vowel}
            )
        else:
            yield f"{name}: not named like the Minsk corpus (ALS/008_a.wav or HC/002_i.wav)"
