import numpy as np
import pytest

from voicevote import converters

Subspace = converters.find("subspace")


def adapt(features, speakers, training):
    return Subspace.adapt(
        features, speakers, Subspace.learn(features[training], speakers[training])
    )


def draw(counts, speaker_scale, seed=0):
    """Features as content plus a speaker's offset. The last speaker is not trained on."""
    rng = np.random.default_rng(seed)
    speakers = np.repeat(np.arange(len(counts)), counts)
    content = rng.normal(size=(len(speakers), 200))
    features = 5 + content + rng.normal(0, speaker_scale, (len(counts), 200))[speakers]
    return features.astype(np.float32), speakers.astype(str), speakers < len(counts) - 1, content


def test_it_recovers_the_content_of_an_unseen_speaker():
    features, speakers, training, content = draw([50] * 10, speaker_scale=3)
    error = (adapt(features, speakers, training) - content)[~training]
    assert error.std() == pytest.approx(0.16, rel=0.2)  # 50 recordings give the mean to 0.14


def test_a_speaker_who_varies_more_is_brought_towards_the_others():
    features, speakers, training, _ = draw([200] * 6, speaker_scale=1)
    features[~training] *= 3
    adapted = adapt(features, speakers, training)
    assert adapted[~training].std() == pytest.approx(adapted[training].std(), rel=0.05)


def test_few_recordings_are_shrunk_as_bayes_rule_says():
    features, speakers, training, _ = draw([20] * 30 + [1], speaker_scale=0.5)
    centred = features[-1] - features[training].mean(axis=0)
    np.testing.assert_allclose(
        adapt(features, speakers, training)[-1], 0.8 * centred, rtol=0.03, atol=1e-5
    )


def test_an_unseen_speaker_changes_no_training_row():
    features, speakers, training, _ = draw([5] * 6, speaker_scale=1)
    before = adapt(features, speakers, training)
    features[~training] *= 100
    np.testing.assert_array_equal(adapt(features, speakers, training)[training], before[training])


def test_one_training_speaker_leaves_features_finite():
    features, speakers, training, _ = draw([5, 5], speaker_scale=1)
    assert np.isfinite(adapt(features, speakers, training)).all()
