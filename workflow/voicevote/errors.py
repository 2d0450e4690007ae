"""The errors that users see without a traceback."""

from collections.abc import Sequence

MOST_LISTED = 50
WARNING = "Warning: "  # starts a note that must stand beside the scores wherever they go


class InputError(Exception):
    """Something the user can put right: a setting, a manifest, a recording."""


class WrongFileError(InputError):
    """Says what is wrong with a file, in words to follow its name."""


def refuse(subject: str, problems: Sequence[str]) -> None:
    """Raise one error that lists all the problems, if there are any."""
    if not problems:
        return
    lines = [f"- {problem}" for problem in problems[:MOST_LISTED]]
    if len(problems) > MOST_LISTED:
        lines.append(f"- and {len(problems) - MOST_LISTED} more")
    raise InputError("\n".join([f"{subject} cannot be used:", *lines]))
