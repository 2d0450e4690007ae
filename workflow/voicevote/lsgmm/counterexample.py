"""Appendix D: a bottleneck that is free of the speaker and reconstructs, yet cannot convert."""

import numpy as np
import pandas as pd

SAMPLES = 100_000
NOISE = 0.01


def draw(seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    content, speaker = random.standard_normal(SAMPLES), random.choice([-1, 1], SAMPLES)
    observed, diffused, heard, estimated = NOISE * random.standard_normal((4, SAMPLES))
    estimate = speaker + heard + estimated
    bottleneck = (content + observed + diffused) * np.sign(estimate)
    return pd.DataFrame(
        {
            "content": content,
            "speaker": estimate,
            "bottleneck": bottleneck,
            "reconstructed": bottleneck * np.sign(estimate),
            "converted": bottleneck * np.sign(-estimate),
        }
    )


def correlations(samples: pd.DataFrame) -> pd.DataFrame:
    pairs = [("bottleneck", "speaker"), ("content", "reconstructed"), ("content", "converted")]
    rows = [(first, second, samples[first].corr(samples[second])) for first, second in pairs]
    return pd.DataFrame(rows, columns=["first", "second", "correlation"])
