"""RAVDESS speech (Livingstone and Russo 2018, CC BY-NC-SA 4.0), with EmoBox's six folds."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora.base import Recording, audio_files

ARCHIVE = {
    "url": "https://zenodo.org/records/1188976/files/Audio_Speech_Actors_01-24.zip",
    "md5": "bc696df654c87fed845eb13823edef8a",
}
# Modality (03 is audio), channel (01 is speech), emotion, intensity, sentence, take, actor.
NAME = re.compile(r"03-01-0(?P<emotion>[1-8])(-0[12]){3}-(?P<actor>0[1-9]|1\d|2[0-4])")
EMOTIONS = ("neutral", "calm", "happy", "sad", "angry", "fearful", "disgust", "surprised")
TEST_ACTORS = (
    (1, 11, 20, 21),
    (4, 10, 12, 14),
    (8, 9, 19, 23),
    (3, 5, 7, 24),
    (2, 15, 16, 18),
    (6, 13, 17, 22),
)
FOLDS = {actor: str(fold) for fold, actors in enumerate(TEST_ACTORS, 1) for actor in actors}


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Recording | str]:
    for file, name in audio_files(path):
        if match := NAME.fullmatch(file.stem):
            actor = int(match["actor"])
            yield Recording(
                utterance=file.stem,
                file=file,
                speaker=match["actor"],
                label=EMOTIONS[int(match["emotion"]) - 1],
                origin=name,
                fold=FOLDS[actor],
                columns={"sex": "male" if actor % 2 else "female"},
            )
        else:
            yield f"{name}: not named like RAVDESS speech (03-01-05-01-02-01-12.wav)"
