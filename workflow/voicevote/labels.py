"""What a corpus's labels mean: which one is the positive, and in what order they stand."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from voicevote.errors import InputError, refuse

NEGATIVE = {
    *("control", "controls", "ctrl", "healthy", "healthy control", "hc", "cc", "cn", "normal"),
    *("well", "negative", "neg", "no", "false", "0"),
}


class Labels(NamedTuple):
    names: Sequence[str]  # sorted as text, like the columns of probabilities
    positive: int | None = None
    values: Sequence[float] | None = None  # each label's place on its scale, if they are ordered

    @property
    def shown(self) -> list[int]:
        """The order in which to show them."""
        return sorted(range(len(self.names)), key=lambda k: self.values[k] if self.values else k)


def interpret(labels: Iterable[str], settings: Mapping[str, Any]) -> Labels:
    """`settings` is the config's section `labels`."""
    names = sorted(set(labels))
    order = settings.get("order")
    values = _numbers(names) if order == "numeric" else _ranks(names, order) if order else None
    return Labels(names, _positive(names, settings.get("positive")), values)


def _positive(names: list[str], given: str | None) -> int | None:
    if given is None:
        others = [k for k, name in enumerate(names) if name.casefold() not in NEGATIVE]
        return others[0] if len(names) == 2 and len(others) == 1 else None
    if given not in names:
        raise InputError(f"labels.positive is {given!r}, but the labels are {', '.join(names)}.")
    return names.index(given)


def _numbers(names: list[str]) -> list[float]:
    try:
        values = [float(name.replace(",", ".")) for name in names]
    except ValueError:
        values = [math.nan]
    if len(set(filter(math.isfinite, values))) < len(names):
        raise InputError(
            f"labels.order is numeric, but the labels are {', '.join(names)}. "
            "List them there from lowest to highest."
        )
    return values


def _ranks(names: list[str], order: Sequence[str]) -> list[float]:
    """A listed label that the corpus lacks still takes up a step of the scale."""
    unlisted = [name for name in names if name not in order]
    refuse("The config", [f"labels.order lacks the label {name!r}" for name in unlisted])
    return [float(order.index(name)) for name in names]
