"""The four VAEs' objectives, and the loop that trains one and can be killed."""

import logging
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from voicevote.dispeech import vae
from voicevote.errors import InputError
from voicevote.finetune.checkpoint import Checkpoint
from voicevote.parallel import progress

CAPACITY_WEIGHT = 1000
RAMP = 1 / 3  # of the steps, over which CCI-VAE's capacity grows
CRITIC_RATE = 1e-4

log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    model: str
    latents: int
    strength: float  # beta, the last capacity, or gamma
    steps: int
    rate: float
    batch: int
    seed: int


class Trainer:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        torch.manual_seed(recipe.seed)
        self.random = torch.Generator().manual_seed(recipe.seed)  # on the CPU, for every device
        self.vae = vae.Vae(recipe.latents).to(device)
        self.critic = vae.critic(recipe.latents) if recipe.model == "factor-vae" else nn.Identity()
        groups: list[dict[str, Any]] = [
            {"params": self.vae.parameters(), "lr": recipe.rate},
            {"params": self.critic.to(device).parameters(), "lr": CRITIC_RATE, "betas": (0.5, 0.9)},
        ]
        self.optimiser = torch.optim.Adam(groups, fused=True)
        self.parts: dict[str, Any] = {
            "vae": self.vae,
            "critic": self.critic,
            "optimiser": self.optimiser,
        }

    def fit(self, images: Tensor, checkpoint: Checkpoint) -> vae.Vae:
        name, done = f"{self.recipe.model}-{self.recipe.latents}", 0
        if state := checkpoint.load():
            done = state["done"]
            self.random.set_state(state["random"])
            for key, part in self.parts.items():
                part.load_state_dict(state[key])
            log.info("%s: going on from step %d.", name, done)
        steps = range(done, self.recipe.steps)
        for step in progress(steps, f"Training ({name})", len(steps)):
            rows = torch.randint(len(images), [self.recipe.batch], generator=self.random)
            if not self.step(images[rows].to(self.device).float(), step).isfinite():
                raise InputError(f"{name} diverged at step {step}. Lower disentanglement.rate.")
            if checkpoint.due():
                state = {key: part.state_dict() for key, part in self.parts.items()}
                checkpoint.save({"done": step + 1, "random": self.random.get_state(), **state})
        return self.vae

    def step(self, images: Tensor, step: int) -> Tensor:
        """Update the weights, and return the VAE's loss before that."""
        self.optimiser.zero_grad()
        mean, log_variance = self.vae.encode(images)
        noise = torch.randn(mean.shape, generator=self.random).to(self.device)
        codes = mean + (log_variance / 2).exp() * noise
        loss = vae.reconstruction(self.vae.decode(codes), images)
        kl, strength = vae.divergence(mean, log_variance).sum(), self.recipe.strength
        match self.recipe.model:
            case "beta-vae":
                loss = loss + strength * kl
            case "cci-vae":
                capacity = strength * min(1, step / (RAMP * self.recipe.steps))
                loss = loss + CAPACITY_WEIGHT * (kl - capacity).abs()
            case "beta-tcvae":
                loss = loss + kl + (strength - 1) * vae.total_correlation(codes, mean, log_variance)
            case "factor-vae":
                loss = loss + kl + strength * self._criticise(codes)
        loss.backward(inputs=list(self.vae.parameters()))
        self.optimiser.step()
        return loss.detach()

    def _criticise(self, codes: Tensor) -> Tensor:
        """The critic's estimate of the total correlation. Its own gradients are set on the way."""
        order = torch.rand(codes.shape, generator=self.random).argsort(dim=0).to(self.device)
        sampled, shuffled = self.critic(codes), self.critic(codes.detach().gather(0, order))
        loss = -(sampled.log_softmax(dim=1)[:, 0] + shuffled.log_softmax(dim=1)[:, 1]).mean() / 2
        loss.backward(inputs=list(self.critic.parameters()), retain_graph=True)
        ratio: Tensor = (sampled[:, 0] - sampled[:, 1]).mean()
        return ratio
