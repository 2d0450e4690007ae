"""What of the store the experiments beside it use, as they were last run, and dropping the rest."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from voicevote import atomic, ledger, parquet, store

STORING = ("manifest", "measure", "convert", "features", "check", "train", "finetune")
LAST = ("tables", "export")  # the jobs that all others of a folder lead to


class Stored(NamedTuple):
    path: Path
    size: int
    kept: list[bool]  # for each of its rows, or for the whole file

    @property
    def section(self) -> str:
        return self.path.parts[-3]

    @property
    def unused(self) -> float:
        """Bytes, if its rows are all as large."""
        return self.size * self.kept.count(False) / len(self.kept)


class Survey:
    def __init__(self, results: Path) -> None:
        self.store = results / "_store"
        self.used: dict[str, set[str]] = defaultdict(set)  # keys by `section/shelf`
        self.unfinished: list[Path] = []  # jobs, whose rows are not listed yet
        self.dropped: list[Path] = []  # jobs that the settings no longer ask for
        for folder in sorted([*results.glob("*/jobs"), *results.glob("*/final/jobs")]):
            self._experiment({file.stem: file for file in sorted(folder.glob("*/*.json"))})

    def files(self) -> Iterator[Stored]:
        for shelf in sorted(self.store.glob("*/[!.]*/")):
            wanted = self.used[f"{shelf.parent.name}/{shelf.name}"]
            found: set[str] = set()
            for file in sorted(shelf.iterdir()):
                kept = [file.stem in wanted]
                if file.suffix == ".parquet" and wanted:
                    with suppress(pa.ArrowInvalid):
                        keys = pq.read_table(file, columns=["key"])["key"].to_pylist()
                        kept = [key in wanted and key not in found for key in keys]
                        found.update(keys)
                yield Stored(file, file.stat().st_size, kept)

    def prune(self) -> None:
        """A part's rows are written to a new one before it goes, so this can be killed too."""
        for job in self.dropped:  # or its outputs would pass for current if it came back
            shutil.rmtree(job.parent)
        for path, _, kept in self.files():
            if not all(kept):
                if any(kept):
                    with suppress(store.DamagedError):
                        parquet.save(store.new_part(path.parent), store.read(path).filter(kept))
                atomic.remove(path)
        for shelf in self.store.glob("*/[!.]*/"):
            if not any(shelf.iterdir()):
                shelf.rmdir()

    def _experiment(self, jobs: dict[str, Path]) -> None:
        """`jobs` has the descriptions in its folder, by their digests."""
        after = {key: json.loads(file.read_bytes())["after"] for key, file in jobs.items()}

        def behind(keys: list[str]) -> set[str]:
            found = {key for key in keys if key in jobs}
            return found.union(*(behind(after[key]) for key in found))

        # A job that is newer than the last one belongs to a run that stopped short of that.
        last = [file.stat().st_mtime for file in jobs.values() if file.parent.name in LAST]
        current = behind([k for k, f in jobs.items() if f.stat().st_mtime >= max(last, default=0)])
        rows = {key: ledger.read(jobs[key]) for key in current}
        gathered = behind([key for key in current if rows[key] is not None])
        for key, file in jobs.items():
            name = file.parent.name
            if name.partition("-")[0] not in STORING:
                continue
            if key not in current:
                self.dropped.append(file)
            elif (listed := rows[key]) is not None:
                for shelf, keys in listed.items():
                    self.used[shelf].update(keys)
            elif not (name.endswith("-shards") and key in gathered):
                self.unfinished.append(file)
