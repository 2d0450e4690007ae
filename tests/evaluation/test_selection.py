import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from voicevote import parquet
from voicevote.evaluation import selection
from voicevote.final import Final
from voicevote.plan import Plan

NAN = np.nan


def choose(folder, labels, enrolled=(), **losses):
    """One fold, from each converter's loss for each recording."""
    for name, own in losses.items():
        row = ("1", "pooled", 1.0, [], 1.0, np.array(own, "f"), np.array(own, "f") * 0)
        table = pd.DataFrame([row], columns=selection.TRIALS)
        parquet.write(folder / name, table, converter=name, enrolled=name in enrolled)
    table = selection.choose(pd.DataFrame({"label": list(labels)}), [folder / n for n in losses])
    return [list(table.converter[table[selector]]) for selector in ("auto", "auto-enrolled")]


def test_only_auto_enrolled_may_take_an_enrolled_system(tmp_path):
    losses = {"none": [3, 3], "warp": [2, 2], "world": [1, 1]}
    assert choose(tmp_path, "ab", ["world"], **losses) == [["warp"], ["world"]]
    assert choose(tmp_path, "ab", **losses) == [["world"], []]
    assert choose(tmp_path, "ab", ["world"], world=[1, 1]) == [[], ["world"]]


def test_a_rare_class_counts_as_much_as_a_common_one(tmp_path):
    assert choose(tmp_path, "aaab", none=[0, 0, 0, 2], warp=[1, 1, 1, 0])[0] == ["warp"]


def test_a_system_gains_nothing_by_skipping_hard_recordings(tmp_path):
    assert choose(tmp_path, "aab", none=[1, 9, 1], knnvc=[2, NAN, 2])[0] == ["none"]


@pytest.mark.parametrize("loss", [1, NAN])
def test_a_tie_goes_to_the_original_speech(tmp_path, loss):
    assert choose(tmp_path, "ab", warp=[loss] * 2, none=[loss] * 2)[0] == ["none"]


@given(st.integers(2, 7), st.integers(0, 99))
def test_votes_are_calibrated_and_keep_their_winners(voices, seed):
    """The mean of independent voices is too unsure, until it is calibrated."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=1500)
    singles = softmax(rng.normal(size=(voices, len(truth), 3)) + np.eye(3)[truth], axis=2)
    blocks = np.array([*singles, singles[0]])
    blocks[0, :50] = blocks[:, -50:] = NAN
    trials = {trial["method"]: trial for trial in selection.trials(blocks, truth)}
    assert trials["pooled"]["sharpness"] == 1
    soft = trials["soft_vote"]
    assert np.isnan(soft["losses"]).sum() == 50
    found = selection.calibrated("soft_vote", singles.mean(axis=0), soft["sharpness"])
    assert (found.argmax(axis=1) == singles.mean(axis=0).argmax(axis=1)).all()
    assert found.max(axis=1).mean() == pytest.approx(np.nanmean(soft["hits"]), abs=0.04)


@pytest.mark.parametrize(
    ("listed", "model", "competing"),
    [
        (["none", "subspace", "knnvc"], {}, ["none"]),
        (["none", "subspace", "knnvc"], {"references": True}, ["none", "knnvc"]),
        (["none", "subspace", "diffvc"], {"converter": "auto-enrolled"}, ["none", "subspace"]),
        (["none", "warp"], {"converter": "warp"}, ["warp"]),
        (["world"], {}, ["world"]),
        (["triaan"], {"converter": "triaan"}, []),
    ],
)
def test_what_a_model_may_be_chosen_from(listed, model, competing):
    plan = Plan({"corpus": {"format": "demo"}, "converters": listed, "model": model}, "results")
    assert Final(plan, "results").converters == competing
