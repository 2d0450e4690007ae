import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kendalltau
from sklearn.metrics import mutual_info_score

from voicevote import disentanglement as d
from voicevote.disentanglement import importance, interventions
from voicevote.errors import InputError

RNG = np.random.default_rng(0)
FACTORS = RNG.integers(8, size=(3000, 2))
PERFECT = FACTORS + RNG.normal(0, 0.02, FACTORS.shape)


def scores(latents, factors=FACTORS):
    return d.evaluate(latents, factors)["metrics"].set_index("metric").value


def test_a_perfect_code_scores_high_on_everything():
    found = scores(PERFECT)
    assert (found > 0.95).all(), found


def test_a_rotated_code_is_informative_but_entangled():
    found = scores(PERFECT @ np.array([[1, 1], [1, -1]]))
    assert (found.filter(regex="_disentanglement|_completeness|mig|sap") < 0.05).all(), found
    assert found.dci_informativeness > 0.99
    assert found.midci_informativeness > 0.7


def test_a_duplicated_code_is_disentangled_and_only_dci_takes_it_for_complete():
    found = scores(np.tile(PERFECT, 2))
    assert found.mig == found.sap == pytest.approx(0, abs=1e-12)
    assert found.midci_completeness == pytest.approx(0.5, abs=0.03)
    assert min(found.dci_completeness, found.midci_disentanglement, found.modularity) > 0.9


def test_a_random_code_is_at_chance():
    found = scores(np.random.default_rng(1).normal(size=(len(FACTORS), 4)))
    assert (found.filter(regex="_dis|_compl|_inform|mig|sap") < 0.03).all(), found
    np.testing.assert_allclose(found[["z_diff", "factor_vae", "explicitness"]], 0.5, atol=0.1)


def test_repeated_rows_do_not_make_a_random_code_informative():
    latents = np.random.default_rng(1).normal(size=(300, 4)).repeat(5, axis=0)
    assert d.dci(latents, FACTORS[:300].repeat(5, axis=0)).informativeness < 0.05


def test_a_code_without_noise_is_perfect_though_its_rows_repeat():
    assert d.dci(FACTORS, FACTORS).informativeness == pytest.approx(1, abs=1e-3)


def test_a_constant_code_scores_nothing():
    found = scores(np.ones((300, 2)), FACTORS[:300])
    assert not found.filter(regex="_dis|_compl|mig|sap|modul").any()
    assert np.isnan(found.factor_vae)


def test_continuous_and_named_factors_in_any_unit():
    rng = np.random.default_rng(2)
    pitch, vowel = rng.lognormal(size=1500), rng.integers(3, size=1500)
    latents = np.c_[np.log(pitch), 5 * vowel + rng.normal(0, 0.1, 1500)]
    factors = pd.DataFrame({"pitch": 1e-9 * pitch, "vowel": np.array(list("uai"))[vowel]})
    tables = d.evaluate(latents, factors)
    assert tables["factors"][["categorical", "levels"]].to_numpy().tolist() == [[0, 20], [1, 3]]
    assert (tables["factors"].filter(like="dci_") > 0.8).all(axis=None)
    numbered = d.evaluate(latents, factors.assign(vowel=factors.vowel.map(ord)), ["vowel"])
    assert numbered["factors"].categorical.tolist() == [False, True]


def test_decimation_finds_the_spare_latent_that_dci_overlooks():
    noise = np.random.default_rng(3).normal(size=(1500, 2))
    latents = np.c_[noise[:, 0], PERFECT[:1500], FACTORS[:1500, 0] + 0.5 * noise[:, 1]]
    spare, alone = d.decimation(latents, FACTORS[:1500])
    assert list(spare.order[:2]) == [1, 3]
    assert spare.scores[1] > 0.9 > 0.05 > max(spare.scores[2], alone.scores[1])
    assert np.isnan(spare.importances[1]).tolist() == [False, True, False, False]
    np.testing.assert_allclose(np.nansum(spare.importances, axis=1), 1)
    assert d.dci(latents, FACTORS[:1500]).matrix[3, 0] < 0.01


@given(st.permutations(range(6)), st.permutations(range(6)))
def test_the_kendall_distance_is_that_of_scipys_tau(order, importances):
    tau = kendalltau(np.argsort(order), np.negative(importances)).statistic
    assert d.kendall(order, importances) == pytest.approx((1 - tau) / 2)


@given(st.integers(0, 1000), st.integers(2, 30))
def test_mutual_information_is_that_of_scikit_learn(seed, bins):
    rng = np.random.default_rng(seed)
    factors = rng.integers(5, size=(100, 2))
    latents = (factors + rng.normal(size=(100, 2))).round(1)
    binned = [np.digitize(z, np.histogram_bin_edges(z, bins)[:-1]) for z in latents.T]
    expected = [[mutual_info_score(z, f) for f in factors.T] for z in binned]
    np.testing.assert_allclose(d.mutual_information(latents, factors, bins=bins)[0], expected)


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_the_order_of_rows_and_of_latents_does_not_matter(seed):
    rng = np.random.default_rng(seed)
    factors = pd.DataFrame({"a": rng.integers(3, size=90), "b": rng.choice(list("xy"), 90)})
    latents = pd.DataFrame((rng.normal(size=(90, 4)) + factors[["a"]].to_numpy()).round())
    rows = rng.permutation(90)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importance, "ROUNDS", 5)
        patch.setattr(interventions, "EXAMPLES", (200, 100))
        found = d.evaluate(latents.iloc[rows, rng.permutation(4)], factors.iloc[rows], (), True)
        expected = d.evaluate(latents, factors, (), True)
    for name, table in expected.items():
        keys = list(table.columns.intersection(["factor", "latent"]))
        ours, theirs = (
            t.sort_values(keys, kind="stable", ignore_index=True) for t in (found[name], table)
        )
        pd.testing.assert_frame_equal(ours, theirs, atol=1e-9)


@pytest.mark.parametrize(
    ("latents", "factors", "message"),
    [
        (PERFECT.T, FACTORS, "their shapes are"),
        (PERFECT[:, :1], FACTORS, "at least 2, 2 and 30"),
        (np.where(PERFECT > 7, np.nan, PERFECT), FACTORS, "is not a finite number"),
        (PERFECT, FACTORS * [1, 0], "the factor 1 has only one value"),
        (PERFECT, np.where(FACTORS == 7, np.nan, FACTORS), "has no value"),
        (PERFECT, PERFECT.astype(str), "3000 categories in 3000 rows"),
    ],
)
def test_unusable_input_is_named(latents, factors, message):
    with pytest.raises(InputError, match=message):
        d.mig(latents, factors)
