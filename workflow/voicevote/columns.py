"""The names by which settings refer to the manifest's columns."""

from collections.abc import Collection, Sequence

from voicevote.errors import refuse

DURATION = "duration"  # the recording's measured length, whatever the corpus lists
OWN = ["utterance", "file", "speaker", "label", "fold", "content", "seconds", "spans"]


def stored(name: str) -> str:
    name = name.strip().casefold()
    return "seconds" if name == DURATION else f"listed_{name}" if name in OWN else name


def check(
    confounds: Sequence[str] | None, by: Sequence[str] | None, listed: Collection[str]
) -> None:
    known = list(dict.fromkeys([*listed, DURATION]))
    refuse(
        "The config",
        [
            f"{setting}: the corpus has no further column {name!r}; choose from {', '.join(known)}"
            for setting, names in (("confounds", confounds), ("report.by", by))
            for name in names or ()
            if name.strip().casefold() not in known
        ],
    )
