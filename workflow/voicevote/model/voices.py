"""A model's voices: what its converter needs of each, without the audio or the speaker's id."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from voicevote.audio import Source
from voicevote.converters.base import ORIGINAL, Clip, Converter, Voice
from voicevote.model import VOICE


def write(folder: Path, converter: Converter, voices: Sequence[Voice]) -> list[dict[str, Any]]:
    """Returns their entries for the card."""
    for group in converter.prepare([voice for voice in voices if voice.reference]):
        for voice in group:
            measures = np.stack([clip.measures for clip in voice.reference])
            arrays = {"measures": measures, **converter.export(voice)}
            save_file(arrays, folder / VOICE.format(voices.index(voice)))
    return [
        {
            "name": f"speaker {number}" if voice.reference else voice.name,
            "value": voice.value,
            # These digests seed a converter's noise, and keep a recording from its own frames.
            "reference": [clip.content for clip in voice.reference],
        }
        for number, voice in enumerate(voices)
    ]


def read(folder: Path, converter: Converter, entries: Sequence[Mapping[str, Any]]) -> list[Voice]:
    voices = []
    for number, entry in enumerate(entries):
        voice = Voice(entry["name"], value=entry["value"])
        if entry["reference"]:
            arrays = load_file(folder / VOICE.format(number))
            pairs = zip(entry["reference"], arrays.pop("measures"), strict=True)
            clips = [Clip(content, Source(folder), "", 0, measures) for content, measures in pairs]
            voice = Voice(voice.name, clips, voice.value)
            converter.restore(voice, arrays)
        voices.append(ORIGINAL if voice.name == ORIGINAL.name else voice)
    return voices
