"""The network that the four VAEs share, which has disentanglement_lib's layout."""

from itertools import pairwise

import torch
from torch import Tensor, nn

HIDDEN = 1000  # units in each of the critic's six layers


class Vae(nn.Module):
    def __init__(self, latents: int) -> None:
        super().__init__()
        self.encoder = _stack(
            nn.Conv2d(1, 32, 4, 2, 1),
            nn.Conv2d(32, 32, 4, 2, 1),
            nn.Conv2d(32, 64, 2, 2),
            nn.Conv2d(64, 64, 2, 2),
            nn.Sequential(nn.Flatten(), nn.Linear(1024, 256)),
            nn.Linear(256, 2 * latents),
        )
        self.decoder = _stack(nn.Linear(latents, 256), nn.Linear(256, 1024))
        self.painter = _stack(
            *(nn.ConvTranspose2d(*sizes, 4, 2, 1) for sizes in pairwise([64, 64, 32, 32, 1]))
        )

    def encode(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The posterior's mean and log-variance, for batch x 64 x 64."""
        # Channels lie last in memory throughout, which is faster on a CPU.
        mean, log_variance = self.encoder(images[..., None].permute(0, 3, 1, 2)).chunk(2, dim=1)
        return mean, log_variance

    def decode(self, codes: Tensor) -> Tensor:
        """Logits."""
        maps = self.decoder(codes).relu().view(-1, 4, 4, 64).permute(0, 3, 1, 2)
        logits: Tensor = self.painter(maps).squeeze(1)
        return logits


def critic(latents: int) -> nn.Module:
    """FactorVAE's discriminator. Its logits are for a code as sampled, and for one shuffled."""
    layers = [nn.Linear(*sizes) for sizes in pairwise([latents, *[HIDDEN] * 6, 2])]
    return _stack(*layers, activation=nn.LeakyReLU(0.2, inplace=True))


def divergence(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Each latent's mean KL divergence from the standard normal."""
    return (mean.square() + log_variance.exp() - log_variance - 1).mean(dim=0) / 2


def reconstruction(logits: Tensor, images: Tensor) -> Tensor:
    """The mean cross-entropy of an image."""
    total = nn.functional.binary_cross_entropy_with_logits(logits, images, reduction="sum")
    return total / len(images)


def total_correlation(codes: Tensor, mean: Tensor, log_variance: Tensor) -> Tensor:
    """Estimated within the batch (Chen et al. 2018), but for a constant."""
    densities = -((codes[:, None] - mean).square() / log_variance.exp() + log_variance) / 2
    return (densities.sum(dim=2).logsumexp(dim=1) - densities.logsumexp(dim=1).sum(dim=1)).mean()


def _stack(*layers: nn.Module, activation: nn.Module | None = None) -> nn.Sequential:
    between = activation or nn.ReLU(inplace=True)
    stack = nn.Sequential(*[part for layer in layers for part in (layer, between)][:-1])
    for parameter in stack.parameters():
        if parameter.ndim == 1:
            nn.init.zeros_(parameter)
        else:
            nn.init.xavier_uniform_(parameter)
    return stack.to(memory_format=torch.channels_last)
