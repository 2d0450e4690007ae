import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent))

from voicevote import evaluation, jobs, publication
from voicevote.converters import CONVERTERS
from voicevote.errors import InputError
from voicevote.study import Study

STARTED = time.time()
RESULTS = workflow.pathvars.apply("<results>")
CORPUS = "<results>/_corpora/{corpus}"
ENVIRONMENT = "../../envs/voicevote.yaml"

try:
    study = Study(config, RESULTS)
except InputError as error:
    raise WorkflowError(str(error)) from None


def plan(wildcards):
    return study.pipelines[wildcards.name]


def of(names, *files):
    """The files of these experiments. `collect` would refuse those that carry a flag."""
    return [
        workflow.pathvars.apply(file).replace("{name}", name) for name in names for file in files
    ]


def job(name):
    """The description of a job, such as `train-{converter}`."""
    return lambda wildcards: study.homes[wildcards.name].jobs[name.format(**wildcards)]


def each(file, converters):
    """The file for each converter in the plan's list of that name."""
    return lambda wildcards: collect(
        file, name=wildcards.name, converter=getattr(plan(wildcards), converters)
    )


def when(converters, file):
    """The file, unless the plan's list of that name is empty."""
    return lambda wildcards: (
        of([wildcards.name], file) if getattr(plan(wildcards), converters) else []
    )


def final(wildcards):
    return study.finals[wildcards.name]


def of_final(file):
    return lambda wildcards: collect(
        file, name=final(wildcards).name, converter=final(wildcards).converters
    )


def corpus_folders(wildcards):
    return collect(CORPUS, corpus=plan(wildcards).corpora)


def published(tables, formats):
    """An experiment's tables, of which `snakemake --report` takes the CSV files."""
    return [
        file if ending != "csv" else report(file, category="{name}", subcategory="Tables")
        for table in tables
        for ending in formats
        for file in [f"<results>/{{name}}/tables/{table}.{ending}"]
    ]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


# A wildcard inside a path variable would escape its constraint, so rules spell out {name}.
pathvars:
    store="<results>/_store",


wildcard_constraints:
    name=one_of(study.pipelines),
    corpus=one_of(study.corpora),
    converter=one_of(CONVERTERS),
    digest="[0-9a-f]{16}",
    section="[a-z]+",
