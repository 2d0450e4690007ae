"""Time a dry run for a very large corpus, and the given one with the defaults, twice."""

import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd

import harness


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--recordings", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="to keep the given corpus's results in")
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        large = _multiplied(table, arguments.recordings, folder)
        converters = ["none", "warp", "pitch", "world", "knnvc"]
        times = {"dry run": harness.run(folder, large, "-n", converters=converters, targets=15)}
        print(harness.output(folder).rpartition("Job stats:")[2].partition("Reasons:")[0])
        folder, features = arguments.folder or folder, {"model": arguments.model}
        times["the defaults, to the report"] = harness.run(folder, table, "all", features=features)
        print(*re.findall(r"^(?:auto|none|warp) .*", harness.output(folder), re.M), sep="\n")
        times["nothing to do"] = harness.run(folder, table, "all", features=features)
        assert "Nothing to be done" in harness.output(folder)
        times["another classifier, to the tables"] = harness.run(
            folder, table, features=features, classifier={"kind": "svm"}
        )
        commands = {
            "voicevote init": ["init", arguments.manifest, "-o", Path(scratch, "new.yaml")],
            "voicevote cache": ["cache", folder / "results"],
        }
        for title, words in commands.items():
            times[title] = harness.Timed(harness.command(*words), float("nan"))
    print(pd.DataFrame(times.values(), list(times)).round(1).to_string())


def _multiplied(table: pd.DataFrame, count: int, folder: Path) -> pd.DataFrame:
    """The same files under new names and speakers, which is all that a dry run sees of them."""
    copies = [folder / f"{number}{Path(file).suffix}" for number, file in enumerate(table.file)]
    for file, copy in zip(table.file, copies, strict=True):
        shutil.copyfile(file, copy)
    rows = []
    for number in range(count):
        again, index = divmod(number, len(table))
        (home := folder / f"copy{again}").mkdir(exist_ok=True)
        (link := home / copies[index].name).hardlink_to(copies[index])
        rows.append(
            (link, f"{again}-{table.speaker[index]}", table.label[index], table.fold[index])
        )
    return pd.DataFrame(rows, columns=["file", "speaker", "label", "fold"])


if __name__ == "__main__":
    main()
