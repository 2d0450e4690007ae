"""The jobs behind `snakemake model`: an experiment's own, with every speaker to train on.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from voicevote.converters import CONVERTERS
from voicevote.evaluation import AUTO
from voicevote.pipeline import Pipeline
from voicevote.plan import Plan


class Final(Pipeline):
    """Its files are in results/<name>/final/."""

    def __init__(self, plan: Plan, results: str) -> None:
        wanted, listed = plan.config["model"], plan.converters
        if wanted["converter"] in listed:
            listed = [wanted["converter"]]
        elif wanted["converter"] == AUTO:
            listed = [name for name in listed if not CONVERTERS[name].enrolled] or listed
        withheld = [n for n in listed if CONVERTERS[n].neural and not wanted["references"]]
        config = {**plan.config, "converters": [name for name in listed if name not in withheld]}
        super().__init__(config, f"{plan.name}/final", results)
        self._job("everyone", {}, [plan.jobs["manifest"]], name="manifest")
        trained = self._systems(plan.workload.size._replace(folds=1))
        settings = {
            "config": self._pick("name", "corpus", "features", "classifier", "checkpoints"),
            "conversions": {name: self.conversion(name) for name in self.converters},
            "withheld": withheld,
        }
        self._job("export", settings, [*trained, self.jobs["encoder"], self.jobs["checkpoints"]])
