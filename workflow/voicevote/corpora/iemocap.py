"""IEMOCAP (Busso et al. 2008) in its usual four classes, leaving one session out."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from voicevote.corpora import table
from voicevote.corpora.base import SEXES, Entry, LeftOut, Recording, audio_files

RELABEL = {"exc": "hap", **dict.fromkeys(["fru", "sur", "fea", "dis", "oth", "xxx"])}
LABELS = {"ang", "hap", "neu", "sad", *RELABEL}
# The letter after the session tells who wore the motion markers, and the last one who speaks.
NAME = re.compile(r"(?P<dialog>(?P<pair>Ses0[1-5])[FM]_\w+)_(?P<sex>[FM])\d+")


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    sessions = sorted(path.glob("Session[1-5]")) or sorted(path.glob("[!.]*/Session[1-5]"))
    if not sessions:
        yield "it has no folders Session1 to Session5, nor has any folder in it"
    for session in sessions:
        evaluations = sorted(session.glob("dialog/EmoEvaluation/[!.]*.txt"))
        if not evaluations or not (session / "sentences/wav").is_dir():
            yield f"{session.name} needs both dialog/EmoEvaluation/*.txt and sentences/wav/"
            continue
        entries = [
            _recording(session, origin, line)
            for file in evaluations
            for origin, line in table.lines(file, settings["encoding"])
            if line.startswith("[")
        ]
        yield from entries
        labelled = {entry.utterance for entry in entries if isinstance(entry, Recording)}
        for file, _ in audio_files(session / "sentences/wav"):
            if file.stem not in labelled:
                yield LeftOut("that EmoEvaluation does not list")


def _recording(session: Path, origin: str, line: str) -> Recording | str:
    match line.partition("]")[2].split():
        case [utterance, label, *_] if label in LABELS and (name := NAME.fullmatch(utterance)):
            return Recording(
                utterance=utterance,
                file=session / f"sentences/wav/{name['dialog']}/{utterance}.wav",
                speaker=name["pair"] + name["sex"],
                label=label,
                origin=origin,
                fold=session.name,
                columns={
                    "sex": SEXES[name["sex"].lower()],
                    "session": session.name,
                    "acting": "improvised" if "_impro" in utterance else "scripted",
                },
            )
        case _:
            return f"{origin}: not like `[6.2 - 8.2] Ses01F_impro01_F000 neu [2.5, 2.5, 2.5]`"
