"""Apply a fine-tuned network."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from voicevote.classifiers.base import Array, Mask
from voicevote.errors import InputError
from voicevote.finetune.network import Network


@torch.no_grad()
def logits(network: Network, recordings: Iterable[Sequence[Tensor]]) -> Array:
    """From each recording's frames in each of its voices. Nothing is batched."""
    network.eval()
    # The head is linear, so the mean of its outputs is its output for the mean.
    means = [torch.cat([network([frames]) for frames in own]).mean(dim=0) for own in recordings]
    rows = [finite(mean, "outputs").tolist() for mean in means]
    return np.reshape(rows, (-1, network.head.out_features))


def probabilities_of(scores: Array, sharpness: float, taught: Mask) -> Array:
    """Of all labels, of which the network was `taught` some."""
    probabilities = np.zeros((len(scores), len(taught)))
    probabilities[:, taught] = softmax(sharpness * scores, axis=1)
    return probabilities


def finite(values: Tensor, name: str) -> Tensor:
    if not values.isfinite().all():
        raise InputError(
            f"Fine-tuning stopped, since the network's {name} were not finite. Lower "
            "finetune.encoder_rate and finetune.head_rate, set `features: {precision: float32}`, "
            "or check the model's weights."
        )
    return values
