"""Time Figure 2's runs in one batch, beside the same runs one after another."""

import argparse
import time
from collections.abc import Sequence

import torch

from voicevote import allocator, config
from voicevote.lsgmm.networks import Conditional
from voicevote.lsgmm.subspaces import WIDTHS
from voicevote.lsgmm.training import Recipe, Trainer


def seconds(recipe: Recipe, widths: Sequence[int]) -> float:
    """Of both content networks. The speaker's, which the widths share, is left out."""
    trainer, own = Trainer(recipe), torch.tensor(widths)[:, None, None]
    start = time.perf_counter()
    first = trainer.fit(trainer.new_content(own), trainer.truth.speaker)
    trainer.fit(Conditional(trainer.columns(own), own, first.basis), trainer.truth.speaker)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    settings = config.studies({})["lsgmm"] | {"seed": 0, "steps": parser.parse_args().steps}
    recipe = Recipe(**{key: settings[key] for key in Recipe._fields})
    allocator.retain()
    torch.set_num_threads(1)
    seconds(recipe._replace(steps=5), WIDTHS)
    together, repeats = seconds(recipe, WIDTHS), len(recipe.schedules) * recipe.datasets
    single = recipe._replace(schedules=recipe.schedules[:1], datasets=1)
    apart = repeats * sum(seconds(single, [width]) for width in WIDTHS)
    print(f"{repeats * len(WIDTHS)} runs of {recipe.steps} steps a model, on one core")
    print(f"One batch: {together:.1f} s")
    print(f"One after another, from a run of each width: {apart:.1f} s")
    print(f"Times faster: {apart / together:.1f}")


if __name__ == "__main__":
    main()
