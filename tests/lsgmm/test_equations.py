import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.distributions import MultivariateNormal

from voicevote.lsgmm import counterexample, mixtures
from voicevote.lsgmm.mixtures import Mixture, Subspace
from voicevote.lsgmm.schedules import EARLIEST, SCHEDULES, VARIANCE, level

ENDS = {
    "ve": (1, 96.93),
    "vp": (0.0066, 1),
    "sub-vp": (0.0066, 1),
    "cosine": (0.5207, 0.729),
    "true-cosine": (0.0156, 1),
}


@pytest.mark.parametrize("name", SCHEDULES)
def test_a_schedule_solves_its_differential_equations(name):
    t = torch.linspace(EARLIEST, 1, 200, dtype=torch.float64, requires_grad=True)
    alpha, sigma, beta, gamma = SCHEDULES[name](t)

    def slope(values):
        return torch.autograd.grad((values + 0 * t).sum(), t, retain_graph=True)[0]

    torch.testing.assert_close(slope(alpha.log()), -beta / 2, rtol=1e-12, atol=1e-12)
    torch.testing.assert_close(slope(sigma**2), gamma**2 - beta * sigma**2, rtol=1e-9, atol=1e-9)
    assert (alpha[0].item(), sigma[0].item()) == pytest.approx((1, 0), abs=5e-3)
    assert (alpha[-1].item(), sigma[-1].item() ** 2) == pytest.approx(
        ENDS[name], rel=1e-3, abs=5e-5
    )
    assert level([name], torch.tensor([EARLIEST])).sigma.item() == pytest.approx(sigma[0].item())


@given(st.sampled_from(list(SCHEDULES)), st.floats(EARLIEST, 1), st.integers(0, 999))
def test_the_score_is_the_gradient_of_the_exact_log_density(name, time, seed):
    random = torch.Generator().manual_seed(seed)
    rotation = torch.linalg.qr(torch.randn(10, 10, generator=random, dtype=torch.float64)).Q
    truth = Mixture(
        *(
            Subspace(basis, part.centre[0].double(), part.offset[0].double())
            for basis, part in zip(rotation.chunk(2, dim=1), mixtures.drawn(1, random), strict=True)
        )
    )
    now = SCHEDULES[name](torch.tensor(time, dtype=torch.float64))
    x = torch.randn(10, 7, generator=random, dtype=torch.float64, requires_grad=True)
    z, g = truth
    means = [
        truth.join(z.centre + a * z.offset, g.centre + b * g.offset)
        for a in (-1, 1)
        for b in (-1, 1)
    ]
    spread = (now.alpha**2 * VARIANCE + now.sigma**2) * torch.eye(10, dtype=torch.float64)
    clusters = [MultivariateNormal(now.alpha * mean[:, 0], spread).log_prob(x.T) for mean in means]
    [exact] = torch.autograd.grad(torch.stack(clusters).logsumexp(dim=0).sum(), x)
    torch.testing.assert_close(truth.score(x, now), exact, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("width", [1, 5, 8])
def test_no_basis_is_below_the_floor_and_a_random_one_is_at_one(width):
    bases = mixtures.rotations((2000,), 10, torch.Generator().manual_seed(0))
    truth = bases[0, :, :5]
    errors = mixtures.error(bases[..., :width], truth)
    assert errors[0] == errors.min() == pytest.approx(abs(width - 5) / 5, abs=1e-5)
    assert errors.mean() == pytest.approx(1, abs=0.02)


def test_the_counterexample_reconstructs_and_yet_negates_the_content():
    found = counterexample.correlations(counterexample.draw(0)).correlation
    assert found[0] == pytest.approx(0, abs=0.01)
    assert found[1:].tolist() == pytest.approx([0.9999, -0.9999], abs=2e-5)
