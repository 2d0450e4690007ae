"""Voice converters, imported only when they are used."""

from importlib import import_module
from typing import Any, NamedTuple


class Entry(NamedTuple):
    module: str
    attribute: str
    targeted: bool  # whether `targets` and `seed` decide its voices; if not, they never rerun it


CONVERTERS = {
    "none": Entry("voicevote.converters.base", "Converter", targeted=False),
    "pitch": Entry("voicevote.converters.pitch", "Pitch", targeted=True),
    "world": Entry("voicevote.converters.world", "World", targeted=True),
    "subspace": Entry("voicevote.converters.subspace", "Subspace", targeted=False),
    "warp": Entry("voicevote.converters.warp", "Warp", targeted=False),
}


def load(name: str) -> Any:
    entry = CONVERTERS[name]
    return getattr(import_module(entry.module), entry.attribute)()
