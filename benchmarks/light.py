"""Time the light converters through the workflow, on a sample and on ten times as much.

The baseline is pyworld with its defaults: analysis and synthesis for each pair.
"""

import tempfile
from pathlib import Path

import pandas as pd

import harness
from voicevote import audio
from voicevote.converters import vocoder
from voicevote.parallel import cores

TARGETS = 8


def plain(files: pd.Series) -> float:
    """Seconds of speech in a second, as if all cores were used."""
    world = vars(vocoder)["pyworld"]
    waves = [audio.read(audio.Source(Path(file))).astype(float) for file in files]
    taken = harness.seconds(
        lambda: [world.synthesize(*world.wav2world(wave, audio.RATE), audio.RATE) for wave in waves]
    )
    return cores() * sum(map(len, waves)) / audio.RATE / taken


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sample", type=int, default=48)
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest)
    # A few speakers whole, since world needs each to have several labels.
    table = table.sample(frac=1, random_state=0)
    table = table[table.speaker.isin(table.speaker.unique()[: TARGETS + 2])]
    table["fold"] = table.speaker.isin(table.speaker.unique()[:2]).map(
        {True: "test", False: "train"}
    )
    baseline, rows = plain(table.file[:12]), {}
    for count in (arguments.sample, 10 * arguments.sample):
        with tempfile.TemporaryDirectory() as scratch:
            folder, results = Path(scratch), Path(scratch, "results/benchmark")
            settings = {"converters": ["warp", "pitch", "world"], "targets": TARGETS}
            harness.run(folder, table[:count], "results/benchmark/manifest.parquet", **settings)
            seconds = pd.read_parquet(results / "manifest.parquet").seconds.mean()
            for name in ("warp", "pitch", "world"):
                made = results / f"conversions/{name}.parquet"
                timed = harness.run(
                    folder, table[:count], str(made.relative_to(folder)), **settings
                )
                pace = seconds * pd.read_parquet(made).converted.sum() / timed.seconds
                rows[name, len(table[:count])] = {**timed._asdict(), "speech a second": pace}
    print(pd.DataFrame(rows).T.sort_index().round(2).to_string())
    print(f"Plain pyworld: {baseline:.1f} s of speech a second")


if __name__ == "__main__":
    main()
