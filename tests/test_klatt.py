import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import klatt

RATE = 10_000
IMPULSE = np.eye(1, RATE)[0]


@given(st.integers(500, 4000), st.integers(40, 200))
def test_a_resonator_has_its_frequency_its_bandwidth_and_unit_gain(frequency, bandwidth):
    gain = np.abs(np.fft.rfft(klatt.resonate(IMPULSE, frequency, bandwidth, RATE)))
    assert gain[0] == pytest.approx(1)
    assert gain.argmax() == pytest.approx(frequency, abs=12)
    assert (gain > gain.max() / np.sqrt(2)).sum() == pytest.approx(bandwidth, rel=0.08)


def test_an_antiresonator_undoes_a_resonator():
    rung = klatt.resonate(IMPULSE, 1500, 90, RATE)
    np.testing.assert_allclose(klatt.antiresonate(rung, 1500, 90, RATE), IMPULSE, atol=1e-12)
