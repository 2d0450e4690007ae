"""Score every system on labels that mean nothing. A leak would lift it above chance."""

from pathlib import Path

import numpy as np
import pandas as pd

import harness
from voicevote.converters import CONVERTERS


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--directory", type=Path, default=Path(), help="whose store to use")
    light = [name for name, entry in CONVERTERS.items() if not entry.neural]
    parser.add_argument("--converters", nargs="+", default=light)
    parser.add_argument("--draws", type=int, default=5)
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest)
    rng = np.random.default_rng(0)

    def within_speakers() -> pd.Series:
        return table.groupby("speaker").label.transform(rng.permutation)

    def per_speaker() -> pd.Series:
        speakers = table.speaker.unique()
        labels = rng.permutation(np.resize(["x", "y"], len(speakers)))
        return table.speaker.map(dict(zip(speakers, labels, strict=True)))

    for title, draw in [
        ("Labels shuffled within each speaker", within_speakers),
        ("One of two labels per speaker", per_speaker),
    ]:
        scores = []
        for _ in range(arguments.draws):
            relabelled = table.assign(label=draw())
            harness.run(
                arguments.directory,
                relabelled,
                features={"model": arguments.model},
                converters=arguments.converters,
            )
            scores.append(harness.uar(arguments.directory))
        print(f"\n{title}: chance is {100 / relabelled.label.nunique():.1f}")
        print(pd.concat(scores, axis=1).T.agg(["mean", "sem", "min", "max"]).T.round(1).to_string())


if __name__ == "__main__":
    main()
