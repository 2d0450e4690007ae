"""Keep memory bounded however long the speech is."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import torch
from torch import Tensor

from voicevote.networks.linear import product

BLOCK = 1 << 22  # attention weights at a time


def in_pieces(
    function: Callable[[int, int], Tensor], frames: int, most: int, context: int, hop: int = 1
) -> Tensor:
    """`function(0, frames)`, from equal pieces of at most `most` frames and their context.

    `function(start, stop)` gives `hop` values a frame along its last axis. The result is exact if
    there is one piece, or if no value depends on frames further off than `context`.
    """
    count = -(-frames // most)
    parts = []
    for first, last in pairwise(frames * index // count for index in range(count + 1)):
        start, stop = max(first - context, 0), min(last + context, frames)
        parts.append(function(start, stop)[..., (first - start) * hop : (last - start) * hop])
    return torch.cat(parts, dim=-1)


def logits(queries: Tensor, keys: Tensor) -> Iterator[Tensor]:
    """Scaled dot products (queries x keys) for a block of queries at a time. Rows are frames."""
    for block in (queries * queries.shape[-1] ** -0.5).split(max(BLOCK // len(keys), 256)):
        yield product(block, keys)
