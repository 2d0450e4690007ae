"""A small study that tests change, damage and run again."""

import shutil

import pandas as pd

from support import ROOT, Run, listing, run_stages, write_manifest
from voicevote.corpora import demo

RECORDINGS = 24
NO_WORK = {"converted": 0, "encoded": 0, "trained": 0}


class Project:
    """It has its own copy of the workflow."""

    def __init__(self, folder, model, **settings):
        self.folder, self.corpus, self.root = folder, folder / "my {corpus} <x>", folder / "code"
        self.root.mkdir()
        shutil.copy(ROOT / "Snakefile", self.root)
        for name in ("workflow", "envs", "slurm", "profiles"):
            shutil.copytree(ROOT / name, self.root / name)
        shutil.copytree(model, folder / "model")
        demo.synthesise(self.corpus, speakers=6, takes=1, seed=0)
        self.rows = listing(self.corpus)
        for row in self.rows:
            row["fold"] = "test" if row["speaker"] > "s04" else "train"
        self.settings = {
            **write_manifest(self.corpus, self.rows),
            "name": "study",
            "features": {"model": str(folder / "model"), "precision": "float32"},
            "converters": ["world"],
            "targets": 2,
            "check": {"excerpts": 0},
            **settings,
        }

    def run(self, *options, succeeds=True, **changes):
        """Without the report, which takes seconds, unless the options name their own target."""
        self.settings |= changes
        options += () if "--" in options else ("--", "scores")
        return Run(self.folder, self.settings, *options, root=self.root, succeeds=succeeds)

    def edit(self, module, old, new):
        file = self.root / "workflow/voicevote" / module
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def tables(self):
        folder = self.folder / "results" / self.settings["name"] / "tables"
        return {file.name: file.read_text() for file in folder.glob("*.csv")}

    def assert_as_from_scratch(self, folder):
        expected, _ = run_stages(folder / "scratch", **self.settings)
        found = pd.read_parquet(
            self.folder / "results" / self.settings["name"] / "predictions.parquet"
        )
        pd.testing.assert_frame_equal(found, expected, atol=1e-4)
