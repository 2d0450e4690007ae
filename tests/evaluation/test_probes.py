import numpy as np
import pandas as pd
import pytest

from voicevote.evaluation.probes import Probe

SPEAKERS, LABELS = np.arange(400) // 40, np.arange(400) % 4


def read(features, speakers=SPEAKERS, labels=LABELS, removals=(0,)):
    probe = Probe(pd.Series(speakers).astype(str), pd.Series(labels).astype(str), seed=0)
    return pd.DataFrame(probe.read(features.astype(np.float32), removals)).set_index(
        ["target", "removed"]
    )


def features(*parts):
    """Each part's values lie along a direction of their own, in noise."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(400, 300)) + sum(np.outer(p, rng.normal(size=300)) for p in parts)


def test_noise_holds_nothing():
    found = read(features())
    assert (found.information < 0.02).all()
    np.testing.assert_allclose(found.uar, [0.1, 0.25], atol=0.07)


def test_decimation_takes_the_speaker_and_leaves_the_label():
    found = read(features(SPEAKERS, LABELS), removals=(0, 1, 500))
    assert found.information["speaker", 0] > 0.9
    assert found.information["speaker", 1] < 0.3
    assert (found.uar["label"] > 0.8).all()
    assert len(found) == 4


def test_a_label_that_is_only_the_speakers_is_not_read_off_their_voice():
    voices = np.random.default_rng(1).normal(size=(40, 300))
    speakers = np.arange(400) // 10
    found = read(features() + voices[speakers], speakers, speakers % 2)
    assert found.information["speaker", 0] > 0.9
    assert found.information["label", 0] < 0.1


@pytest.mark.parametrize(
    ("speakers", "untested"), [(np.arange(400), {"speaker"}), (0 * SPEAKERS, {"speaker", "label"})]
)
def test_what_cannot_be_tested_is_left_empty(speakers, untested):
    found = read(features(LABELS), speakers).reset_index()
    assert set(found.target[found.information.isna()]) == untested


def test_constant_features_give_no_reading():
    probe = Probe(pd.Series(SPEAKERS), pd.Series(LABELS), seed=0)
    assert not list(probe.read(np.ones((400, 8), np.float32)))
