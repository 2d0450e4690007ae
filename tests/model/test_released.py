"""A model that an earlier release wrote keeps giving what it gave.

format-1/ is `warp-subspace` on the demo's speech, with a one-layer Whisper of random weights.
Never write it again: a later format gets a folder of its own.
"""

from pathlib import Path

import numpy as np

import voicevote
from support import vowel, write_wave

EXPECTED = [
    [0.0202, 0.6691, 0.1933, 0.1175],
    [0.0533, 0.2517, 0.196, 0.499],
    [0.091, 0.3375, 0.2229, 0.3487],
]


def test_format_1(tmp_path):
    files = [
        write_wave(tmp_path / f"{f0}.wav", vowel(f0, [f0 * 4, 1900])) for f0 in (100, 160, 240)
    ]
    found = voicevote.load(Path(__file__).parent / "format-1").predict(files, "a")
    np.testing.assert_allclose(found.filter(regex="^p_"), EXPECTED, atol=2e-3)
