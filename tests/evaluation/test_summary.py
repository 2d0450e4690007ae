import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from voicevote.evaluation import caveats
from voicevote.evaluation.enrolment import speaker_share
from voicevote.evaluation.summary import by_group, summarise
from voicevote.evaluation.trial import Trial
from voicevote.labels import Labels


def system(right, converter="none", method="single_mean", target="original"):
    """Predictions from a speakers x recordings table of hits, in two folds."""
    speakers, recordings = np.indices(np.shape(right)).reshape(2, -1)
    truth = recordings % 2
    return pd.DataFrame(
        {
            "utterance": np.arange(len(truth)),
            "speaker": speakers.astype(str),
            "fold": (speakers % 2).astype(str),
            "label": truth.astype(str),
            "predicted": np.where(np.ravel(right), truth, 1 - truth).astype(str),
        }
    ).assign(
        p_0=lambda rows: 1.0 * (rows.predicted == "0"),
        p_1=lambda rows: 1 - rows.p_0,
        converter=converter,
        method=method,
        target=target,
        enrolled=False,
        oracle=False,
        synthetic=True,
    )


def summary_of(*systems, metric="accuracy"):
    summary, _ = summarise(Trial.of(pd.concat(systems), Labels(["0", "1"]), seed=0))
    return summary[summary.metric == metric].set_index("converter")


def test_single_mean_is_the_mean_of_the_voices_scores():
    rng = np.random.default_rng(0)
    voices = [
        system(rng.random((4, 10)) < [share, 0.9] * 5, "x", target=str(share))
        for share in (0.1, 0.9)
    ]
    expected = np.mean(
        [f1_score(voice.label, voice.predicted, average="macro") for voice in voices]
    )
    assert summary_of(*voices, metric="macro_f1").value["x"] == pytest.approx(expected)


def test_a_fold_with_fewer_voices_weighs_the_same():
    right, wrong = (
        system(np.ones((2, 4)), "x", target="a"),
        system(np.zeros((2, 4)), "x", target="b"),
    )
    row = summary_of(right, wrong[wrong.fold == "1"]).loc["x"]
    assert (row.value, row.fold_mean) == (0.75, 0.75)


def test_the_pooled_score_and_the_mean_over_folds_stand_side_by_side():
    row = summary_of(system([[1, 1], [0, 0], [1, 1]])).loc["none"]
    assert (row.value, row.fold_mean) == pytest.approx((2 / 3, 1 / 2))


def test_intervals_resample_speakers_and_differences_are_paired():
    hits = np.arange(100) < np.linspace(20, 80, 12)[:, None]
    better = np.arange(100) < np.linspace(20, 80, 12)[:, None] + 3
    summary = summary_of(system(hits), system(better, "x"), system(hits, "same"))
    assert summary.ci_high["x"] - summary.ci_low["x"] > 0.2
    assert summary.delta["x"] == pytest.approx(0.03)
    assert 0.02 < summary.delta_low["x"] < summary.delta_high["x"] < 0.04
    assert summary.p_holm["x"] < 0.001
    assert summary.p_holm["same"] == 1
    assert np.isnan(summary.delta["none"])


def test_a_one_voice_converter_counts_once_in_holms_adjustment():
    rng = np.random.default_rng(0)
    base, other = rng.random((8, 30)) < 0.5, rng.random((8, 30)) < 0.7
    systems = [
        system(hits, name, method)
        for name, hits in (("none", base), ("x", other))
        for method in "ab"
    ]
    rows = summary_of(*systems).loc["x"]
    assert list(rows.p_holm) == list(rows.p_value)


def test_one_test_speaker_gives_no_interval():
    assert np.isnan(summary_of(system([[1, 0]])).ci_low["none"])


def test_two_speakers_who_gain_alike_prove_nothing():
    summary = summary_of(system([[1, 1, 0, 0]] * 2), system([[1, 1, 1, 0]] * 2, "x"))
    assert summary.p_value["x"] == 0.5


@pytest.mark.parametrize(("labels", "share"), [("xxyy", 1), ("xyxy", 0), ("wxyz", 0.5)])
def test_the_share_of_the_label_that_the_speaker_explains(labels, share):
    table = pd.DataFrame({"speaker": list("aabb"), "label": list(labels)})
    assert speaker_share(table) == pytest.approx(share)


def test_a_group_that_lacks_a_label_is_not_given_0_for_it():
    trial = Trial.of(system([[1, 1], [1, 1], [1, 1], [0, 1]]), Labels(["0", "1"]), 0)
    groups = pd.DataFrame({"label": list("ab" * 4), "half": list("aaaabbbb")}, dtype="category")
    table = by_group({"": trial}, groups, "macro_f1")
    assert list(table.metric) == ["uar", "uar", "macro_f1", "macro_f1"]
    assert list(table.value[:3]) == [0.75, 1, 1]


def test_notes_say_why_scores_are_not_per_person_and_which_label_is_not_tested():
    rows = system(np.ones((10, 2))).assign(p_2=0.0)
    labels = Labels(["0", "1", "2"])
    scale, absent = caveats.notes(Trial.of(rows, labels, 0))
    assert "order: numeric" in scale
    assert "No test recording is labelled '2'" in absent
    rows["label"] = rows.label.where(rows.speaker == "3", rows.fold)
    *_, varied = caveats.notes(Trial.of(rows, labels, 0))
    assert "1 of 10 speakers have several labels, such as 3." in varied
