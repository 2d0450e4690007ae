"""All that a config asks for: one experiment, or several and the overview across them.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Any

from voicevote.config import STUDIES, experiments, studies
from voicevote.descriptions import Jobs
from voicevote.errors import InputError, refuse
from voicevote.final import Final
from voicevote.outline import outline
from voicevote.pipeline import Pipeline
from voicevote.plan import Plan
from voicevote.studies import Mixtures, Vaes
from voicevote.workload import MANY_RECORDINGS


class Overview(Jobs):
    def __init__(self, name: str, results: str, plans: list[Plan], notes: list[str]) -> None:
        super().__init__({}, name, results)
        tables = [plan.jobs["tables"] for plan in plans]
        self._page("overview", {"name": name, "notes": notes}, tables)


class Study:
    def __init__(self, config: Mapping[str, Any], results: str) -> None:
        synthetic = studies(config)
        self.vaes = Vaes(synthetic["disentanglement"], synthetic["seed"], results)
        self.mixtures = Mixtures(synthetic["lsgmm"], synthetic["seed"], results)
        self.studies: dict[str, Vaes | Mixtures] = {s.name: s for s in (self.vaes, self.mixtures)}
        config = {key: value for key, value in config.items() if key not in STUDIES}
        self.notes: list[str] = []
        self.overviews: dict[str, Jobs] = {}  # one, if the config has `experiments`
        if "experiments" in config:
            name, entries = experiments(config)
            plans = self._plans(entries, results)
            self.overviews[name] = Overview(name, results, plans, self.notes)
        else:
            plans = [Plan(config, results)]
        _check_names([*self.overviews, *(plan.name for plan in plans)])
        self.plans = {plan.name: plan for plan in plans}
        self.finals = {plan.name: Final(plan, results) for plan in plans}
        self.pipelines: dict[str, Pipeline] = {p.name: p for p in [*plans, *self.finals.values()]}
        self.pages: dict[str, Jobs] = {**self.plans, **self.overviews}
        self.homes: dict[str, Jobs] = {**self.pipelines, **self.overviews, **self.studies}
        self.corpora = {name: job for plan in plans for name, job in plan.corpora.items()}
        self.jobs = [path for home in self.pages.values() for path in home.jobs.values()]
        self._first: dict[str, tuple[str, str]] = {}
        for name, pipeline in self.pipelines.items():
            for stage, converter in product(["convert", "features"], pipeline.converters):
                if f"{stage}-{converter}" in pipeline.jobs:
                    for rows in pipeline.shared(stage, converter):
                        self._first.setdefault(rows, (name, converter))
        self.large = any(plan.workload.size.recordings >= MANY_RECORDINGS for plan in plans)
        self.descriptions = {
            key: text for home in self.homes.values() for key, text in home.descriptions.items()
        }

    def leaders(self, stage: str, name: str, converter: str) -> list[tuple[str, str]]:
        """The experiments and converters whose jobs come first at making this job's rows.

        On a cluster, jobs that did not wait for these would make the same rows side by side.
        """
        own = self.pipelines[name].shared(stage, converter)
        return sorted({self._first[rows] for rows in own} - {(name, converter)})

    def outline(self) -> str:
        """The work that lies behind the jobs, in words."""
        lines = [line for plan in self.plans.values() for line in outline(plan)]
        return "".join(f"{line}\n" for line in [*lines, *self.notes])

    def _plans(self, entries: list[dict[str, Any]], results: str) -> list[Plan]:
        plans = []
        for number, entry in enumerate(entries, 1):
            name = entry.get("name", f"number {number}")
            match entry:
                case {"corpus": {"path": None | ""}}:
                    self.notes.append(f"Skipped the experiment {name}: its corpus.path is empty.")
                    continue
            try:
                plans.append(Plan(entry, results))
            except InputError as error:
                raise InputError(f"Experiment {name}: {error}") from error
        if not plans:
            raise InputError("No experiment has a corpus. Fill in corpus.path for at least one.")
        return plans


def _check_names(names: list[str]) -> None:
    """Some file systems ignore letter case."""
    counts = Counter(name.casefold() for name in names)
    refuse(
        "The config",
        [
            f"results/{name} is kept for `snakemake {name}`; set another name"
            if name in STUDIES
            else f"results/{name} would be written {count} times; give each experiment, "
            "and the top level, a name of its own"
            for name, count in counts.items()
            if count > 1 or name in STUDIES
        ],
    )
