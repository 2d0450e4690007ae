"""Time DCI and the matrix of mutual information, beside scikit-learn's way to the same."""

import argparse
import tempfile
import timeit
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import mutual_info_score

import harness
from voicevote import disentanglement

LATENTS, FACTORS, VALUES = 8, 5, 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--boosted", type=int, default=FACTORS, help="factors to time the peer on")
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    factors = rng.integers(VALUES, size=(arguments.rows, FACTORS))
    mixing = np.eye(FACTORS, LATENTS) + rng.normal(0, 0.2, (FACTORS, LATENTS))
    latents = np.tanh((factors - 7) / 7 @ mixing) + rng.normal(0, 0.05, (len(factors), LATENTS))
    cut = 2 * len(factors) // 3  # as our own split

    def boosted() -> None:
        for factor in factors.T[: arguments.boosted]:
            model = GradientBoostingClassifier().fit(latents[:cut], factor[:cut])
            model.score(latents[cut:], factor[cut:])

    def loop() -> None:
        for latent in latents.T:
            binned = np.digitize(latent, np.histogram_bin_edges(latent, 20)[:-1])
            for factor in factors.T:
                mutual_info_score(factor, binned)

    def best(function: Callable[[], object], repeats: int = 5) -> float:
        return min(timeit.repeat(function, number=1, repeat=repeats))

    times = pd.DataFrame(
        {
            "ours": [
                best(lambda: disentanglement.dci(latents, factors), 3),
                best(lambda: disentanglement.mutual_information(latents, factors)),
            ],
            "scikit-learn": [best(boosted, 1) * FACTORS / arguments.boosted, best(loop)],
        },
        ["DCI", "Mutual information"],
    )
    print(times.assign(times_faster=times["scikit-learn"] / times.ours).round(4).to_string())
    table = pd.DataFrame(latents).add_prefix("z").join(pd.DataFrame(factors).add_prefix("f"))
    names = ",".join(table.columns[LATENTS:])
    for rows in (len(table) // 10, len(table)):
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            table[:rows].to_csv(file.name, index=False)
            command = harness.command("disentanglement", file.name, "--factors", names)
        python = harness.seconds(disentanglement.evaluate, latents[:rows], factors[:rows])
        print(
            f"All but decimation, {rows:,} rows: {python:.1f} s, or {command:.1f} s by the command"
        )


if __name__ == "__main__":
    main()
