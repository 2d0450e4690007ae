"""The errors that users see without a traceback."""

import re
from collections import Counter
from collections.abc import Sequence

MOST_LISTED = 50
WARNING = "Warning: "  # starts a note that must stand beside the scores wherever they go


class InputError(Exception):
    """Something the user can put right: a setting, a manifest, a recording."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems) or [message]


class WrongFileError(InputError):
    """Says what is wrong with a file, in words to follow its name."""


def refuse(subject: str, problems: Sequence[str]) -> None:
    """Raise one error that lists all the problems, if there are any."""
    if not problems:
        return
    lines = [f"- {problem}" for problem in _varied(problems)]
    if len(problems) > MOST_LISTED:
        lines.append(f"- and {len(problems) - MOST_LISTED} more")
    raise InputError("\n".join([f"{subject} cannot be used:", *lines]), problems)


def _varied(problems: Sequence[str]) -> list[str]:
    """The first few of each kind, so that a thousand missing files hide no other problem."""
    seen: Counter[tuple[str, ...]] = Counter()
    ranks = []
    for problem in problems:
        kind = tuple(re.findall(r"(?<!\S)[a-z]+(?![^\s:;,])", problem)[:4])
        ranks.append(seen[kind])
        seen[kind] += 1
    chosen = sorted(range(len(problems)), key=ranks.__getitem__)[:MOST_LISTED]
    return [problems[place] for place in sorted(chosen)]
