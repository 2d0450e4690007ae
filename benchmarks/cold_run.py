"""Time a cold run to summary.csv beside a plain loop and nkululeko, and then its reruns."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import harness
import plain

FEWEST = 48  # files; nkululeko splits at random, and has failed on 24
EXPERIMENT = """\
[EXP]
root = ./
name = peer
[DATA]
databases = ['corpus']
corpus = ./corpus.csv
corpus.type = csv
corpus.absolute_path = True
corpus.split_strategy = speaker_split
target = emotion
[FEATS]
type = ['{model}']
scale = standard
[MODEL]
type = svm
"""


def nkululeko(python: Path, model: str, table: pd.DataFrame, sample: int) -> float:
    """Seconds for the corpus and one split, from the line through runs on two samples."""

    def run(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            rows = table.sample(count, random_state=0)[["file", "speaker", "label"]]
            rows.rename(columns={"label": "emotion"}).to_csv(f"{folder}/corpus.csv", index=False)
            Path(folder, "peer.ini").write_text(EXPERIMENT.format(model=Path(model).name))
            words = [python.absolute(), "-m", "nkululeko.nkululeko", "--config", "peer.ini"]
            return harness.seconds(
                subprocess.run, words, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

    run(FEWEST)  # its first start also compiles and caches
    few, more = run(FEWEST), run(FEWEST + sample)
    return few + (more - few) * (len(table) - FEWEST) / sample


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sample", type=int, default=48, help="files to time the peers on")
    parser.add_argument("--nkululeko", type=Path, help="the Python of an environment that has it")
    parser.add_argument("--classifiers", nargs="*", default=["svm", "mlp", "xgboost"])
    arguments = parser.parse_args()
    table, model = harness.read_manifest(arguments.manifest), arguments.model
    sample = list(table.file.sample(arguments.sample, random_state=0))
    peers = {"plain loop": plain.seconds(model, sample) * len(table)}
    if arguments.nkululeko:
        peers["nkululeko"] = nkululeko(arguments.nkululeko, model, table, arguments.sample)

    rows = {name: {"seconds": seconds} for name, seconds in peers.items()}
    with tempfile.TemporaryDirectory() as scratch:
        for title, kind in [
            ("cold", "ridge"),
            ("nothing changed", "ridge"),
            *((f"classifier changed to {kind}", kind) for kind in arguments.classifiers),
        ]:
            features, folder = {"model": model}, Path(scratch)
            timed = harness.run(
                folder, table, features=features, converters=["none"], classifier={"kind": kind}
            )
            rows[title] = {**timed._asdict(), "UAR": harness.uar(folder).iloc[0]}
    for name, seconds in peers.items():
        rows["cold"][f"times faster than {name}"] = seconds / rows["cold"]["seconds"]
    print(pd.DataFrame(rows).T.to_string(na_rep="", float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
