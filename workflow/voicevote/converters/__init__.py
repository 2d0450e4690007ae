"""Voice converters, imported only when they are used."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

lazy from voicevote.converters.base import Converter


class Entry(NamedTuple):
    module: str
    attribute: str
    targeted: bool  # whether `targets` and `seed` decide its voices; if not, they never rerun it
    audible: bool = True  # whether it makes audio, which the conversion check then listens to
    neural: bool = False  # whether it has checkpoints and a section of settings, and can use a GPU
    enrolled: bool = False  # whether it uses a speaker's other recordings, and so test speakers'
    speech: str = ""  # the converter whose voices it takes, if it works only on their features
    pace: float = 0.04  # about how many seconds of a core one of converted speech takes


SUBSPACE = Entry(
    "voicevote.converters.subspace", "Subspace", targeted=False, audible=False, enrolled=True
)
CONVERTERS = {
    "none": Entry("voicevote.converters.base", "Converter", targeted=False, audible=False),
    "pitch": Entry("voicevote.converters.pitch", "Pitch", targeted=True),
    "world": Entry("voicevote.converters.world", "World", targeted=True, enrolled=True),
    "subspace": SUBSPACE._replace(speech="none"),
    "warp": Entry("voicevote.converters.warp", "Warp", targeted=False, pace=0.005),
    "knnvc": Entry("voicevote.converters.knnvc", "KnnVc", targeted=True, neural=True, pace=0.7),
    "triaan": Entry(
        "voicevote.converters.triaan", "TriaanVc", targeted=True, neural=True, pace=2.4
    ),
    "diffvc": Entry("voicevote.converters.diffvc", "DiffVc", targeted=True, neural=True, pace=60),
    "warp-subspace": SUBSPACE._replace(speech="warp"),
}


def find(name: str) -> Any:
    """The converter's class."""
    entry = CONVERTERS[name]
    return getattr(import_module(entry.module), entry.attribute)


def make(
    name: str,
    files: Mapping[str, Any] | None = None,
    seed: int = 0,
    neural: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> Converter:
    """What makes this converter's audio. `files` are a neural one's, by role."""
    kind = find(speech(name))
    made: Converter = kind.recorded(files, seed=seed, **neural) if neural else kind(**options or {})
    return made


def speech(name: str) -> str:
    """The converter that chooses this one's voices and makes its audio."""
    return CONVERTERS[name].speech or name
