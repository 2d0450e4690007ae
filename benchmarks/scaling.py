"""Time each stage on the given corpus, and on a generated one of 15,000 recordings."""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

import harness
from voicevote.audio import RATE
from voicevote.corpora import demo

SPEAKERS = 75
JOINED = 3  # of the demo's utterances, which makes a recording as long as RAVDESS's


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--takes", type=int, default=50, help="for each speaker and style")
    parser.add_argument("--converter", default="warp", help="whose conversion is timed")
    arguments = parser.parse_args()
    settings = {"features": {"model": arguments.model}, "targets": 2}
    columns = {}
    for generated in (False, True):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            table = (
                pd.DataFrame(_generate(folder, arguments.takes))
                if generated
                else harness.read_manifest(arguments.manifest)
            )
            stages = _stages(folder, table, arguments.converter, settings)
            columns[f"{len(table):,} recordings"] = stages
    print(pd.concat(columns, axis=1).round(2).to_string())


def _stages(
    folder: Path, table: pd.DataFrame, converter: str, settings: dict[str, object]
) -> pd.DataFrame:
    """Each run adds one stage. The others are for `none`."""
    results = Path("results/benchmark")
    conversions = results / f"conversions/{converter}.parquet"
    runs = {
        "manifest": (
            [results / name for name in ("manifest.parquet", "encoder.json")],
            "none",
        ),
        f"convert, {converter}": ([conversions], converter),
        "features": ([results / "features/none.parquet"], "none"),
        "train": ([results / "probabilities/none.parquet"], "none"),
        "vote, tables and report": ([results / "report.html"], "none"),
    }
    times = pd.DataFrame(
        [
            harness.run(folder, table, *map(str, targets), converters=[name], **settings)
            for targets, name in runs.values()
        ],
        list(runs),
    )
    seconds = pd.read_parquet(folder / results / "manifest.parquet").seconds
    voices = pd.read_parquet(folder / conversions).converted.sum() / len(seconds)
    speech = seconds.sum() * np.where(times.index.str.startswith("convert"), voices, 1)
    return times.assign(ms_a_second=1000 * times.seconds / speech)


def _generate(folder: Path, takes: int) -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(0)
    for number, label, take in product(range(SPEAKERS), demo.STYLES, range(takes)):
        speaker = demo.draw_speaker(number, seed=0)
        style = demo.Style(*rng.normal(demo.STYLES[label], demo.STRAY))
        wave = np.concatenate([demo.utter(speaker, style, rng) for _ in range(JOINED)])
        file = folder / f"{number}-{label}-{take}.flac"
        soundfile.write(file, wave[: round(len(wave) * rng.uniform(0.85, 1))], RATE)
        yield {"file": file, "speaker": number, "label": label, "fold": number % 6}


if __name__ == "__main__":
    main()
