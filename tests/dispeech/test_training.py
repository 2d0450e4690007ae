import pytest
import torch
from torch.distributions import Normal, kl_divergence

from voicevote.dispeech import MODELS, training, vae
from voicevote.errors import InputError
from voicevote.finetune.checkpoint import Checkpoint

IMAGES = torch.rand(12, 64, 64, generator=torch.Generator().manual_seed(0)) ** 4


def trainer(model, strength=4, rate=1e-3, steps=4):
    recipe = training.Recipe(model, 3, strength, steps, rate, batch=4, seed=0)
    return training.Trainer(recipe, torch.device("cpu"))


def test_the_network_has_the_librarys_size():
    assert sum(parameter.numel() for parameter in vae.Vae(8).parameters()) == 688_977


def test_the_divergence_and_the_total_correlation_follow_their_definitions():
    torch.manual_seed(0)
    codes, mean, log_variance = torch.randn(3, 6, 4).double()
    posterior = Normal(mean, (log_variance / 2).exp())
    expected = kl_divergence(posterior, Normal(0, 1)).mean(dim=0)
    torch.testing.assert_close(vae.divergence(mean, log_variance), expected)
    densities = [posterior.log_prob(code).exp() for code in codes]
    ratios = torch.stack([own.prod(dim=1).sum() / own.sum(dim=0).prod() for own in densities])
    torch.testing.assert_close(
        vae.total_correlation(codes, mean, log_variance), ratios.log().mean()
    )


def test_each_objective_is_the_plain_vaes_at_its_neutral_strength():
    def loss(model, strength, step=0):
        return trainer(model, strength, steps=30).step(IMAGES, step).item()

    plain, kl = (
        loss("beta-vae", 1),
        vae.divergence(*trainer("beta-vae").vae.encode(IMAGES)).sum().item(),
    )
    assert loss("beta-tcvae", 1) == loss("factor-vae", 0) == plain
    assert loss("beta-vae", 1001) == pytest.approx(plain + 1000 * kl)
    for step, capacity in {0: 0, 5: 10, 10: 20, 29: 20}.items():
        assert loss("cci-vae", 20, step) == pytest.approx(plain - kl + 1000 * abs(kl - capacity))


def test_the_critic_learns_only_to_tell_shuffled_codes():
    weak, strong = trainer("factor-vae", 0), trainer("factor-vae", 100)
    for each in (weak, strong):
        each.step(IMAGES, 0)
    for one, other in zip(weak.critic.parameters(), strong.critic.parameters(), strict=True):
        assert one.grad.any() or one.shape == (2,)
        torch.testing.assert_close(one.grad, other.grad)
    assert not weak.vae.encoder[0].weight.grad.equal(strong.vae.encoder[0].weight.grad)


@pytest.mark.parametrize("model", MODELS)
def test_a_killed_fit_goes_on_to_the_same_weights(model, tmp_path, monkeypatch):
    class Killing(Checkpoint):
        def due(self):
            self.asked = getattr(self, "asked", 0) + 1
            if self.asked == 3:
                raise KeyboardInterrupt
            return self.asked == 2

    whole = trainer(model).fit(IMAGES, Checkpoint(tmp_path, "whole")).state_dict()
    with pytest.raises(KeyboardInterrupt):
        trainer(model).fit(IMAGES, Killing(tmp_path, "cut"))
    resumed, steps = trainer(model), []
    step = resumed.step
    monkeypatch.setattr(resumed, "step", lambda images, n: steps.append(n) or step(images, n))
    found = resumed.fit(IMAGES, Checkpoint(tmp_path, "cut")).state_dict()
    assert steps == [2, 3]
    torch.testing.assert_close(found, whole, rtol=0, atol=0)


def test_a_fit_that_diverges_says_what_to_change(tmp_path):
    with pytest.raises(InputError, match=r"Lower disentanglement\.rate"):
        trainer("beta-vae", rate=100).fit(IMAGES, Checkpoint(tmp_path, ""))
