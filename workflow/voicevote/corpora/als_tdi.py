"""ALS-TDI's voice recordings and speech scores, in the layout and split of the ALST project."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from voicevote.corpora import table
from voicevote.corpora.base import Entry, LeftOut, Note, Recording, files, is_audio, plain
from voicevote.errors import InputError, refuse

NAME = re.compile(r"(?P<patient>Patient_\d+)/(?P<day>(19|20)\d{6})\d{6}_(?P<score>[^_]*)")
SCORES = set("01234")  # the speech item of the ALSFRS-R
LISTS = {"train.tsv": "train", "val.tsv": "val", "test.tsv": "test"}


def read(path: Path, settings: Mapping[str, Any]) -> Iterator[Entry]:
    found = list(files(path))
    folder = settings.get("lists") or _lists_folder({f.parent for f, _ in found if f.name in LISTS})
    listed = _listed(folder, settings["encoding"]) if folder else {}
    if not folder:
        yield Note(
            "The published split is not used, for there is no train.tsv, val.tsv or test.tsv in "
            "the corpus. Name their folder in corpus.lists."
        )
    audio = [(_utterance(file.as_posix()), file, name) for file, name in found if is_audio(file)]
    present = {utterance for utterance, _, _ in audio}
    for utterance, (_, origin) in listed.items():
        if utterance not in present:
            yield f"{origin}: the corpus has no recording {utterance}"
    for utterance, file, name in audio:
        if not (match := NAME.fullmatch(utterance)) or not (day := _date(match["day"])):
            yield (
                f"{name}: not named Patient_<n>/<YYYYMMDDhhmmss>_<score>.wav; "
                "list other layouts in a manifest, with the format csv"
            )
        elif (score := plain(match["score"])) not in SCORES:
            yield LeftOut("with a score other than 0 to 4")
        elif folder and utterance not in listed:
            yield LeftOut("in none of train.tsv, val.tsv and test.tsv")
        else:
            fold = listed[utterance][0] if folder else ""
            yield Recording(utterance, file, match["patient"], score, name, fold, {"date": day})


def _lists_folder(folders: set[Path]) -> Path | None:
    if len(folders) > 1:
        raise InputError(
            f"There are lists in {' and '.join(map(str, sorted(folders)))}. "
            "Name the folder to use in corpus.lists."
        )
    return next(iter(folders), None)


def _listed(folder: Path, encoding: str) -> dict[str, tuple[str, str]]:
    """Each listed utterance's part and origin."""
    listed: dict[str, tuple[str, str]] = {}
    problems = []
    for name, part in LISTS.items():
        for index, (origin, line) in enumerate(table.lines(folder / name, encoding)):
            written = line.split("\t")[0].replace("\\", "/")
            if index == 0 and not is_audio(Path(written)):  # the folder that paths start from
                continue
            if (earlier := listed.setdefault(_utterance(written), (part, origin)))[0] != part:
                problems.append(f"{origin}: {written} is already listed ({earlier[1]})")
    refuse(f"The lists in {folder}", problems)
    return listed


def _utterance(path: str) -> str:
    """The patient and the name. The lists' paths are those of their authors' disk."""
    return "/".join(path.split("/")[-2:]).rsplit(".", 1)[0]


def _date(digits: str) -> str:
    try:
        return date.fromisoformat(digits).isoformat()
    except ValueError:
        return ""
