"""A synthetic corpus from a source-filter model, in the `folders` layout.

A speaker is a vocal-tract length and a pitch; a label is a speaking style. Every take draws its own
vowels and strays from its style, so that the styles overlap as real ones do.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from voicevote.audio import RATE
from voicevote.klatt import Signal, resonate

SECONDS = 1.2
VOWELS = (
    (730, 1090, 2440),
    (530, 1840, 2480),
    (270, 2290, 3010),
    (570, 840, 2410),
    (300, 870, 2240),
)
UPPER_FORMANTS = (3500, 4500)
BANDWIDTHS = (70, 100, 140, 200, 250)


class Speaker(NamedTuple):
    formant_scale: float  # above 1 for a short vocal tract
    pitch: float  # Hz


class Style(NamedTuple):
    """How it departs from the speaker's neutral speech."""

    pitch: float  # semitones
    melody: float  # log of the factor on pitch movement
    tempo: float  # log of the factor on syllables per second
    breath: float  # log of the factor on aspiration noise
    effort: float  # log of the factor on the glottal pulse's bandwidth


STYLES = {
    "neutral": Style(0, 0, 0, 0, 0),
    "lively": Style(4, 0.9, 0.3, 0, 0.3),
    "tense": Style(2, -0.5, 0.2, -0.6, 0.8),
    "weary": Style(-2, -0.6, -0.3, 0.9, -0.4),
}
STRAY = Style(1, 0.3, 0.12, 0.3, 0.2)  # standard deviations between takes


def synthesise(folder: Path, speakers: int, takes: int, seed: int) -> None:
    for number in range(speakers):
        speaker = draw_speaker(number, seed)
        for index, (label, style) in enumerate(STYLES.items()):
            home = folder / label / f"s{number + 1:02}"
            home.mkdir(parents=True, exist_ok=True)
            for take in range(takes):
                rng = np.random.default_rng([seed, number, index, take + 1])
                wave = utter(speaker, Style(*rng.normal(style, STRAY)), rng)
                soundfile.write(home / f"take{take + 1}.flac", wave, RATE)


def draw_speaker(number: int, seed: int) -> Speaker:
    """Low and high voices in turn."""
    rng = np.random.default_rng([seed, number])
    scale, pitch = ((1.0, 115), (1.17, 200))[number % 2]
    return Speaker(scale * rng.uniform(0.92, 1.08), pitch * rng.uniform(0.85, 1.18))


def utter(speaker: Speaker, style: Style, rng: np.random.Generator) -> Signal:
    """A row of vowels under one pitch contour."""
    time = np.arange(int(SECONDS * RATE)) / RATE
    movement = 1.5 * np.sin(2 * np.pi * (rng.uniform(0.8, 1.6) * time + rng.random()))
    semitones = style.pitch + np.exp(style.melody) * movement
    cycles = np.cumsum(speaker.pitch * 2 ** (semitones / 12)) / RATE
    pulses = np.diff(np.floor(cycles), prepend=0)
    glottis = np.diff(resonate(pulses, 0, 200 * np.exp(style.effort), RATE), prepend=0)
    source = glottis / glottis.std() + rng.normal(0, 0.03 * np.exp(style.breath), len(time))

    syllables = time * 4 * np.exp(style.tempo)
    wave = np.zeros_like(time)
    for index in range(int(syllables[-1]) + 1):
        syllable = source * np.sin(np.pi * np.clip(syllables - index, 0, 1)) ** 0.5
        formants = (*VOWELS[rng.integers(len(VOWELS))], *UPPER_FORMANTS)
        for formant, bandwidth in zip(formants, BANDWIDTHS, strict=True):
            syllable = resonate(syllable, formant * speaker.formant_scale, bandwidth, RATE)
        wave += syllable
    level: float = rng.uniform(0.2, 0.6) / np.abs(wave).max()
    return level * wave + rng.normal(0, 3e-4, len(time))
