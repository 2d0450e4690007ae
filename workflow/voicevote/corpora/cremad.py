"""CREMA-D (Cao et al. 2014, ODbL 1.0), labelled by the acted emotion."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from voicevote.corpora import table
from voicevote.corpora.base import SEXES, Entry, Note, Recording, audio_files

EMOTIONS = {
    "ANG": "anger",
    "DIS": "disgust",
    "FEA": "fear",
    "HAP": "happy",
    "NEU": "neutral",
    "SAD": "sad",
}
# Older copies have one file with the level X.
NAME = re.compile(rf"(\d{{4}})_([A-Z]{{3}})_({'|'.join(EMOTIONS)})_(LO|MD|HI|XX?)")
SOUNDLESS = "1076_MTI_SAD_XX"
DEMOGRAPHICS = "VideoDemographics.csv"
POINTER, POINTER_BYTES = b"version https://git-lfs", 200


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    # AudioMP3, beside it, has the same recordings again.
    folder = next(iter([*path.glob("AudioWAV"), *sorted(path.glob("[!.]*/AudioWAV"))]), path)
    audio = list(audio_files(folder))
    if pointers := [name for file, name in audio if _is_pointer(file)]:
        yield (
            f"{len(pointers)} of its files, such as {pointers[0]}, are git-lfs pointers and not "
            "audio; install git-lfs and run `git lfs pull` there"
        )
    actors = {}
    if tables := [*folder.parent.glob(DEMOGRAPHICS), *folder.glob(DEMOGRAPHICS)]:
        actors = table.keyed(tables[0], settings["encoding"], "actorid")
    for file, name in audio:
        if not (match := NAME.fullmatch(file.stem)):
            yield f"{name}: not named like CREMA-D (1001_DFA_ANG_XX.wav)"
            continue
        actor, sentence, emotion, level = match.groups()
        utterance = f"{actor}_{sentence}_{emotion}_{level:X<2}"
        columns = {"sentence": sentence, "level": utterance[-2:]}
        if actor in actors:
            _, row = actors[actor]
            columns["sex"] = SEXES.get(row.get("sex", "").casefold(), "")
            columns |= {key: row[key] for key in ("age", "race", "ethnicity") if key in row}
        else:
            yield Note(f"Sex and age are missing where no {DEMOGRAPHICS} lists the actor.")
        if utterance == SOUNDLESS:
            yield Note(f"{SOUNDLESS} is known to have no sound, and is kept.")
        yield Recording(utterance, file, actor, EMOTIONS[emotion], name, columns=columns)


def _is_pointer(file: Path) -> bool:
    with suppress(OSError):  # an unreadable file is reported with the others
        return file.stat().st_size < POINTER_BYTES and file.read_bytes().startswith(POINTER)
    return False
