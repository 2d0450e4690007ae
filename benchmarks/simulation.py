"""How often the 95 % intervals hold the truth, in simulated corpora with strong speaker effects.

A speaker's log-odds of a hit are normal. A second system gains 0.5 on them, give or take 0.5, and
shares 60 % of the first one's luck.
"""

import argparse
from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from voicevote.evaluation.intervals import Difference, Estimate, resamples


def simulate(
    speakers: int, recordings: int, mean: float, spread: float, corpora: int
) -> dict[str, float]:
    """The true accuracy, and the coverage of that and of the second system's gain."""
    rng = np.random.default_rng(0)
    first = rng.normal(mean, spread, (corpora, speakers, 1))
    second = first + rng.normal(0.5, 0.5, first.shape)
    luck, other = rng.logistic(size=(2, corpora, speakers, recordings))
    shared = np.where(rng.random(luck.shape) < 0.6, luck, other)
    old, new = (
        [Estimate(resamples(speakers, 0) @ own / speakers, speakers) for own in hits.mean(axis=2)]
        for hits in (first + luck > 0, second + shared > 0)
    )
    accuracy = expit(first).mean()
    return {
        "accuracy": accuracy,
        "score": coverage(old, accuracy),
        "difference": coverage(
            map(Difference, new, old, strict=True), expit(second).mean() - accuracy
        ),
    }


def coverage(estimates: Iterable[Estimate], truth: float) -> float:
    low, high = np.array([estimate.interval for estimate in estimates]).T
    return float(np.mean((low <= truth) & (truth <= high)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, default=10)
    parser.add_argument("--corpora", type=int, default=4000)
    arguments = parser.parse_args()
    rows = {
        (*odds, recordings): simulate(arguments.speakers, recordings, *odds, arguments.corpora)
        for odds, recordings in product([(1, 1.5), (2, 1.5), (2, 3), (3, 1), (4, 3)], [60, 1])
    }
    table = pd.DataFrame(rows).T.rename_axis(["mean", "spread", "recordings"])
    print((100 * table).round(1).to_string())


if __name__ == "__main__":
    main()
