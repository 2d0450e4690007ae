import numpy as np
import pandas as pd
import pytest

from voicevote.disentanglement import interventions
from voicevote.dispeech import FACTORS, claims, scores


@pytest.fixture(autouse=True)
def few_examples(monkeypatch):
    monkeypatch.setattr(interventions, "EXAMPLES", (500, 250))


def measure(divergences):
    """Three latents with a formant each, and three tiny ones that repeat them less clearly."""
    rng = np.random.default_rng(0)
    factors = pd.DataFrame(rng.integers(4, size=(450, 5)), columns=list(FACTORS))
    formants = factors.to_numpy()[:, :3]
    codes = np.c_[formants, 1e-3 * (formants + rng.normal(0, 0.3, formants.shape))]
    found = scores.tables(pd.DataFrame(codes), factors, pd.Series(divergences), {})
    return {name: table.assign(model="m", latents=6) for name, table in found.items()}


def test_dead_latents_alone_keep_a_factor_predictable_and_the_claims_show_it():
    verdicts = claims.judge(measure([2, 2, 2, 1e-3, 1e-3, 1e-3])).set_index(["claim", "variant"])
    _, own, redundant, *_ = claims.CLAIMS
    assert verdicts.holds[own].to_dict() == {"all": True, "active": True}
    assert verdicts.holds[redundant].to_dict() == {"all": True, "active": False}


def test_one_active_latent_has_no_scores_of_its_own():
    tables = measure([2, 0, 0, 0, 0, 0])
    metrics = tables["metrics"].set_index("metric").value
    assert metrics.filter(like="_active").isna().all()
    assert metrics[["active_latents", "kl"]].tolist() == [1, 2]
    assert set(claims.judge(tables).variant) == {"all"}
