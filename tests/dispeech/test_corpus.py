import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import klatt, provenance
from voicevote.dispeech import FACTORS, corpus, vowels
from voicevote.shards import Shard
from voicevote.stages import scale
from voicevote.stages import vowels as stage


def make(folder, shards, values=2, count=32, audio=False, seed=0):
    parts = [folder / f"dispeech/{number}.parquet" for number in range(shards)]
    for number, part in enumerate(parts):
        stage.fill(Shard(number, shards), part, values, count, audio, seed)
    scale.run(parts, folder / "scale.json")
    return parts, folder / "scale.json"


def test_the_grid_is_truncated_and_its_last_factor_varies_fastest():
    rows = corpus.factors(np.array([0, 1, 15, 759_374]), 15)[list(FACTORS)]
    assert rows.to_numpy().tolist() == [
        [275, 779, 2579, 50, 0],
        [275, 779, 2579, 50, 7],
        [275, 779, 2579, 60, 0],
        [830, 2585, 3815, 200, 99],
    ]


@given(st.integers(50, 200), st.integers(0, 99))
def test_pulses_fall_where_the_rule_puts_them_sample_by_sample(f0, fade):
    pulses, last = np.zeros(vowels.SAMPLES), 0
    for n, pitch in enumerate(np.linspace(f0, f0 * (1 - fade / 100), vowels.SAMPLES).tolist()):
        if n - last >= round(10_000 / pitch):
            pulses[n], last = 1, n
    flow = klatt.resonate(pulses, 0, 100, 10_000)
    voice = 1000 * klatt.antiresonate(flow, 1500, 6000, 10_000) + klatt.resonate(
        flow, 0, 200, 10_000
    )
    np.testing.assert_array_equal(vowels._voice(f0, fade), voice)


def test_shards_change_no_vowel_and_fewer_leave_none_behind(tmp_path):
    factors, images = corpus.read(*make(tmp_path, 3))
    parts, constants = make(tmp_path, 1)
    again = corpus.read(parts, constants)
    pd.testing.assert_frame_equal(again[0], factors)
    np.testing.assert_array_equal(again[1], images)
    assert len(pd.read_parquet(tmp_path / "dispeech")) == len(factors.drop_duplicates()) == 32
    assert (images.min(), images.max()) == (0, 1)
    assert provenance.read_json(constants)["minimum"] == pytest.approx(-5, abs=0.5)


def test_a_sample_is_read_from_across_the_shards(tmp_path):
    files, places = make(tmp_path, 3), np.array([0, 10, 11, 31])
    everything, some = corpus.read(*files), corpus.read(*files, places)
    np.testing.assert_array_equal(some[0], everything[0].iloc[places])
    np.testing.assert_array_equal(some[1], everything[1][places])


def test_noise_follows_the_seed_and_the_vowel_but_not_the_grid(tmp_path):
    def first(name, **settings):
        [part], _ = make(tmp_path / name, 1, audio=True, **settings)
        return pd.read_parquet(part).iloc[0]

    row = first("a")
    np.testing.assert_allclose(vowels.log_mel(row.waveform).ravel(), row.log_mel, atol=2e-3)
    np.testing.assert_array_equal(first("b", values=3, count=243).waveform, row.waveform)
    assert (first("c", seed=1).waveform != row.waveform).any()
