"""What a page that gets shared leaves out of the config and the notes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from voicevote.errors import MOST_LISTED


def config(settings: Mapping[str, Any]) -> str:
    """As YAML, without the passwords and tokens that an address may hold."""

    def public(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: public(item) for key, item in value.items()}
        if isinstance(value, str) and re.match("https?://", value):
            return re.sub(r"(?<=//)[^/]*@|\?.*", "", value)
        return value

    return yaml.safe_dump(public(settings), allow_unicode=True, default_flow_style=None)


def notes(told: Sequence[str], utterances: Iterable[str]) -> list[str]:
    """With each recording less its folders, which often pair a person with a diagnosis."""
    shown = "\0".join(told[:MOST_LISTED])
    for name in sorted((u for u in utterances if "/" in u and u in shown), key=len, reverse=True):
        shown = shown.replace(name, f"…/{name.rpartition('/')[2]}")
    more = [f"{len(told) - MOST_LISTED} more are in tables/summary.txt."] * (
        len(told) > MOST_LISTED
    )
    return [*filter(None, shown.split("\0")), *more]
