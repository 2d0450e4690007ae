"""Time each heavy stage on a synthetic corpus, and on one ten times as large."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import harness
from voicevote.corpora import demo

SPEAKERS = 20
STAGES = {
    "manifest": "manifest.parquet",
    "convert, warp": "conversions/warp.parquet",
    "features, warp": "features/warp.parquet",
    "train, warp": "probabilities/warp.parquet",
    "vote and tables": "tables/summary.csv",
    "convert, world": "conversions/world.parquet",
    "convert, pitch": "conversions/pitch.parquet",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument(
        "--takes", type=int, default=18, help="per speaker and style, at the small size"
    )
    arguments = parser.parse_args()
    columns = {}
    for takes in (arguments.takes, 10 * arguments.takes):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            demo.synthesise(folder / "corpus", SPEAKERS, takes, seed=0)
            table = pd.DataFrame(
                [
                    (str(file), file.parent.name, file.parts[-3], int(file.parent.name[1:]) % 5)
                    for file in folder.glob("corpus/*/*/*")
                ],
                columns=["file", "speaker", "label", "fold"],
            )
            settings = {
                "features": {"model": arguments.model},
                "converters": ["warp"],
                "targets": 2,
            }
            times = [
                harness.run(folder, table, f"results/benchmark/{out}", **settings)
                for out in STAGES.values()
            ]
            columns[f"{len(table):,} recordings"] = pd.DataFrame(times, index=list(STAGES))
    print(pd.concat(columns, axis=1).round(1).to_string())


if __name__ == "__main__":
    main()
