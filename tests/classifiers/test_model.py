from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load, save
from scipy.special import softmax
from sklearn.metrics import balanced_accuracy_score

from voicevote import config
from voicevote.classifiers import CLASSIFIERS, linear, model
from voicevote.classifiers.calibration import calibrate
from voicevote.parallel import in_threads

DEFAULTS = config.resolve({"corpus": {"format": "demo"}})["classifier"]
kinds = pytest.mark.parametrize("kind", CLASSIFIERS)


def speech(labels, speakers=None, separation=2.5, speaker_scale=0.0, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.asarray(labels)
    speakers = np.arange(len(labels)) % 12 if speakers is None else np.asarray(speakers)
    features = rng.normal(size=(len(labels), 30)) + separation * np.eye(30)[labels]
    features += rng.normal(0, speaker_scale, (speakers.max() + 1, 30))[speakers]
    return model.Speech(features[None].astype("f"), labels, speakers.astype(str), np.array([""]))


def fit(training, kind="ridge", validation=None, **settings):
    copies = deepcopy((training, validation))
    return model.fit(*copies, {**DEFAULTS, "kind": kind, **settings}, seed=0).model


@kinds
def test_a_rare_class_is_found_and_probabilities_match_accuracy(kind):
    test = speech([0, 1] * 1000, seed=1)
    p = fit(speech([0] * 570 + [1] * 30), kind).predict(test.features, 2)
    right = p.argmax(axis=1) == test.labels
    np.testing.assert_allclose(p.sum(axis=1), 1)
    assert right[test.labels == 1].mean() > 0.8
    assert right.mean() > 0.87
    assert p.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.05)


@kinds
def test_a_class_that_the_fold_lacks_gets_no_probability_and_the_others_keep_their_columns(kind):
    test = speech([0, 2, 3] * 100, separation=4, seed=1)
    p = fit(speech([0, 2, 3] * 40, np.arange(120) // 10, separation=4), kind).predict(
        test.features, 5
    )
    assert not p[:, [1, 4]].any()
    np.testing.assert_allclose(p.sum(axis=1), 1)
    assert balanced_accuracy_score(test.labels, p.argmax(axis=1)) > 0.8


@kinds
def test_a_class_with_one_speaker_is_still_predicted(kind):
    training = speech([0, 1] * 50 + [2] * 20, np.arange(120) // 20, separation=4)
    p = fit(training, kind).predict(speech([2] * 100, separation=4, seed=1).features, 3)
    assert (p.argmax(axis=1) == 2).mean() > 0.8


@kinds
def test_memorised_speakers_do_not_make_it_confident(kind):
    """Calibration on ungrouped folds would see perfect accuracy here, and claim it."""
    speakers = np.arange(600) // 15
    training = speech(speakers % 2, speakers, separation=0, speaker_scale=5)
    test = speech(speakers % 2, speakers, separation=0, speaker_scale=5, seed=1)
    assert fit(training, kind).predict(test.features, 2).max(axis=1).mean() < 0.7


@kinds
@pytest.mark.parametrize("speakers", [[0, 0], [0, 1]])
def test_the_smallest_training_set_with_a_constant_dimension_gives_probabilities(kind, speakers):
    training = speech([0, 1], speakers)
    training.features[..., 5] = 0.1
    p = fit(training, kind).predict(speech([0, 1], seed=1).features, 2)
    assert ((p > 0) & (p < 1)).all()


@kinds
def test_a_fit_repeats_exactly(kind):
    training = speech([0, 1, 2] * 20, np.arange(60) // 6)
    np.testing.assert_array_equal(
        *(fit(training, kind).predict(training.features, 3) for _ in "ab")
    )


def test_validation_speakers_calibrate_and_are_not_trained_on():
    training, honest = speech([0, 1] * 50), speech([0, 1] * 50, seed=1)
    useless = speech([0, 1] * 50, separation=0, seed=1)
    sure, unsure = (fit(training, validation=validation, c=1) for validation in (honest, useless))
    np.testing.assert_array_equal(
        sure.parameters["coefficients"], unsure.parameters["coefficients"]
    )
    assert sure.calibration.matrix[0, 0] > 5 * unsure.calibration.matrix[0, 0]


@pytest.mark.parametrize("targets", [["0"], ["0", "1"]])
def test_inner_validation_sees_no_trained_speaker_and_no_voice_on_its_own_speaker(
    monkeypatch, targets
):
    """Each feature vector names its speaker and its voice, and a spy reads what it is shown."""
    speakers = np.arange(24) // 4
    own_voice = np.array(targets)[:, None] == speakers.astype(str)
    features = np.stack([np.c_[np.eye(6)[speakers], own] for own in own_voice]).astype("f")
    validated = []

    def spy(rows, labels, weights, settings, seed):
        return [{"trained": rows[weight > 0, :6].argmax(axis=1)} for weight in weights]

    def score(parameters, shown):
        seen = set(shown[:, :6].argmax(axis=1))
        assert not seen & set(parameters["trained"])
        assert (shown[:, 6] < 0).all()  # below the mean: no share of the speaker's own voice
        validated.extend(seen)
        return np.zeros((len(shown), 2))

    monkeypatch.setattr(linear, "ridge", spy)
    monkeypatch.setattr(linear, "score", score)
    fit(model.Speech(features, np.arange(24) % 2, speakers.astype(str), np.array(targets)), c=1)
    assert sorted(validated) == list(range(1 if len(targets) == 1 else 0, 6))


def test_calibration_recovers_a_known_temperature_and_bias():
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 20000, p=[0.7, 0.2, 0.1])
    log_likelihood = 1.5 * (rng.normal(size=(len(labels), 3)) + 1.5 * np.eye(3)[labels])
    found = calibrate(
        (log_likelihood + np.array([1, 0, -1])) / 4, labels, np.ones((len(labels), 3), bool)
    )
    np.testing.assert_allclose(
        found(np.eye(3) / 4), softmax(np.eye(3) + np.array([-1, 0, 1]), 1), atol=0.03
    )


def test_calibration_unmixes_scores_but_never_turns_them_round():
    rng = np.random.default_rng(0)
    labels, known = rng.choice(3, 5000), np.ones((5000, 3), bool)
    clean = rng.normal(size=(5000, 3)) + 2 * np.eye(3)[labels]
    mixed = clean @ np.array([[1, 0.6, 0], [0, 1, 0], [0, 0, 1]])

    def accuracy(scores):
        return np.mean(scores.argmax(axis=1) == labels)

    assert accuracy(mixed) < accuracy(clean) - 0.03
    assert accuracy(calibrate(mixed, labels, known)(mixed)) > accuracy(clean) - 0.01
    wrong = -clean[labels < 2, :2]
    assert calibrate(wrong, labels[labels < 2], known[labels < 2, :2])(wrong).std() < 0.02


def test_c_is_chosen_on_held_out_speakers():
    """The label is a small difference between two loud dimensions, which a heavy penalty misses."""
    training = speech([0, 1] * 150, np.arange(300) // 10, separation=3)
    training.features[..., :2] += np.random.default_rng(1).normal(0, 30, (300, 1)).astype("f")
    fitted = model.fit(training, None, {"kind": "ridge", "c": [0.001, 100]}, 0)
    assert fitted.c == 100
    assert np.mean(fitted.probabilities.argmax(axis=1) == training.labels) > 0.9


@kinds
def test_a_model_is_nothing_but_arrays(kind):
    training = speech([0, 1, 3] * 20, np.arange(60) // 6)
    fitted = fit(training, kind)
    copy = model.Model.of(
        kind, load(save({k: np.ascontiguousarray(v) for k, v in fitted.arrays().items()}))
    )
    np.testing.assert_allclose(
        *(m.predict(training.features, 4) for m in (fitted, copy)), atol=1e-6
    )


def test_validation_speakers_who_lack_a_class_give_way_to_inner_folds():
    training = speech([0] * 100 + [1] * 20)
    lacking = fit(training, validation=speech([0] * 30, seed=1))
    np.testing.assert_array_equal(lacking.calibration.offsets, fit(training).calibration.offsets)


@kinds
def test_a_voice_that_is_left_with_one_class_predicts_it(kind):
    test = speech([0, 1] * 5, seed=1)
    assert fit(speech([1] * 12), kind).predict(test.features, 2).tolist() == [[0, 1]] * 10


def test_a_recording_that_one_voice_lacks_weighs_the_same_in_the_others():
    plain = speech([0, 1] * 30, np.arange(60) // 5)
    features = np.repeat(plain.features, 2, axis=0)
    whole = model.Speech(features.copy(), plain.labels, plain.speakers, np.array(["0", ""]))
    features[0, 0] = np.nan
    gapped = model.Speech(features, plain.labels, plain.speakers, whole.targets)
    found, wanted = (fit(each).predict(plain.features, 2) for each in (gapped, whole))
    np.testing.assert_allclose(found, wanted, atol=0.02)


@pytest.mark.parametrize("kind", ["mlp", "xgboost"])
def test_a_label_that_no_line_separates_is_learnt(kind):
    training, test = (speech([0] * 600, separation=0, seed=seed) for seed in (0, 1))
    for own in (training, test):
        own.labels[:] = own.features[0, :, 7] > 0
        own.features[0, :, 7] = 3 * own.labels * np.sign(own.features[0, :, 7] - 0.67)
    p = fit(training, kind).predict(test.features, 2)
    assert np.mean(p.argmax(axis=1) == test.labels) > 0.9


@kinds
def test_a_label_in_a_few_of_very_many_dimensions_is_found(kind):
    """More than the perceptron's directions, and than a round of trees is shown."""

    def wide(seed):
        narrow = speech([0, 1, 2] * 200, separation=5, seed=seed)
        noise = np.random.default_rng(seed + 2).normal(size=(1, 600, 600)).astype("f")
        return replace(narrow, features=np.dstack([noise, narrow.features]))

    test = wide(1)
    p = fit(wide(0), kind).predict(test.features, 3)
    assert np.mean(p.argmax(axis=1) == test.labels) > 0.7


@kinds
def test_fits_side_by_side_equal_fits_alone(kind):
    lessons = [speech([0, 1, 2] * 20, np.arange(60) // 6, seed=seed) for seed in range(4)]

    def predict(lesson):
        return fit(lesson, kind).predict(lesson.features, 3)

    np.testing.assert_array_equal(list(in_threads(predict, lessons, 4)), [*map(predict, lessons)])
