"""Time diSpeech's vowels, and the two synthetic studies' default profiles through the workflow."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import harness
from voicevote.dispeech import FACTORS, corpus, vowels

RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "tenth": ("dispeech", {"disentanglement": {"vowels": 75_938}}),
    "grid": ("dispeech", {"disentanglement": {"profile": "paper"}}),
    "disentanglement": ("disentanglement", {}),
    "lsgmm": ("lsgmm", {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", nargs="*", choices=RUNS, default=list(RUNS))
    runs, rng = parser.parse_args().runs, np.random.default_rng(0)
    factors = corpus.factors(corpus.chosen(15, 2000, 0), 15)[list(FACTORS)].to_numpy()

    def synthesise() -> None:
        for own in factors.tolist():
            vowels.synthesise(own, rng.standard_normal(vowels.SAMPLES))

    print(f"A vowel on one core: {1000 * harness.seconds(synthesise) / len(factors):.2f} ms")
    times = {}
    for name in runs:
        with tempfile.TemporaryDirectory() as scratch:
            target, settings = RUNS[name]
            times[name] = harness.workflow(Path(scratch), target, **settings)
    print(pd.DataFrame(times.values(), list(times)).round(2).to_string())


if __name__ == "__main__":
    main()
