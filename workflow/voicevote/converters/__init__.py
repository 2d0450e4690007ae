"""Voice converters, imported only when they are used."""

from importlib import import_module
from typing import Any, NamedTuple


class Entry(NamedTuple):
    module: str
    attribute: str
    targeted: bool  # whether `targets` and `seed` decide its voices; if not, they never rerun it
    audible: bool = True  # whether it makes audio, which the conversion check then listens to
    neural: bool = False  # whether it has checkpoints and a section of settings, and can use a GPU


CONVERTERS = {
    "none": Entry("voicevote.converters.base", "Converter", targeted=False, audible=False),
    "pitch": Entry("voicevote.converters.pitch", "Pitch", targeted=True),
    "world": Entry("voicevote.converters.world", "World", targeted=True),
    "subspace": Entry("voicevote.converters.subspace", "Subspace", targeted=False, audible=False),
    "warp": Entry("voicevote.converters.warp", "Warp", targeted=False),
    "knnvc": Entry("voicevote.converters.knnvc", "KnnVc", targeted=True, neural=True),
    "triaan": Entry("voicevote.converters.triaan", "TriaanVc", targeted=True, neural=True),
    "diffvc": Entry("voicevote.converters.diffvc", "DiffVc", targeted=True, neural=True),
}


def find(name: str) -> Any:
    """The converter's class."""
    entry = CONVERTERS[name]
    return getattr(import_module(entry.module), entry.attribute)
