"""Berlin EmoDB 1.x (Burkhardt et al. 2005, CC BY 4.0), leaving one speaker out."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora.base import Recording, audio_files

ARCHIVE = {
    "url": "https://zenodo.org/records/7447302/files/emodb.zip",
    "md5": "9d21362dbc5676ef3ab4745d83ced0db",
}
NAME = re.compile(r"(?P<speaker>\d\d)[ab]\d\d(?P<emotion>[WLNFATE])[a-z]", re.IGNORECASE)
EMOTIONS = {  # by their German initials
    "W": "anger",
    "L": "boredom",
    "N": "neutral",
    "F": "happiness",
    "A": "fear",
    "T": "sadness",
    "E": "disgust",
}
MALE = {"03", "10", "11", "12", "15"}


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
    for file, name in audio_files(path):
        if match := NAME.fullmatch(file.stem):
            speaker = match["speaker"]
            yield Recording(
                utterance=file.stem,
                file=file,
                speaker=speaker,
                label=EMOTIONS[match["emotion"].upper()],
                origin=name,
                fold=speaker,
                columns={"sex": "male" if speaker in MALE else "female"},
            )
        else:
            yield f"{name}: not named like EmoDB (03a01Fa.wav)"
