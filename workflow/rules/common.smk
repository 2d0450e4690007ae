import re
import sys
import time
from pathlib import Path

from snakemake.io import strip_wildcard_constraints

sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent))

from voicevote import allocator, damage, dispeech, evaluation, jobs, lsgmm, publication
from voicevote.cluster import Site
from voicevote.config import check_files
from voicevote.converters import CONVERTERS
from voicevote.errors import InputError
from voicevote.study import Study

STARTED = time.time()
RESULTS = workflow.pathvars.apply("<results>")
STORE = f"{RESULTS}/_store"
CORPUS = "<results>/_corpora/{corpus}"
FIRST = 2  # a priority: a wrong file or model name should fail before hours of conversion
ENVIRONMENT = "../../envs/voicevote.yaml"
PAGE = dict(
    page=report("<results>/{name}/report.html", category="{name}", subcategory="Report"),
    figures=report(
        directory("<results>/{name}/figures"),
        patterns=["{figure}.pdf"],
        category="{name}",
        subcategory="Figures",
    ),
)

try:
    check_files(workflow.configfiles)
    with allocator.lasting():
        study, site = Study(config, RESULTS), Site()
except InputError as error:
    raise WorkflowError(str(error)) from None
vaes, mixtures = study.vaes, study.mixtures


def plan(wildcards):
    return study.pipelines[wildcards.name]


def of(names, *files):
    """The files of these experiments. `collect` would refuse those that carry a flag."""
    # Not `workflow.pathvars`, which once a module is loaded are its caller's.
    placed = [file.replace("<store>", STORE).replace("<results>", RESULTS) for file in files]
    return [file.replace("{name}", name) for name in names for file in placed]


def job(name):
    """The description of a job, such as `train-{converter}`."""
    return lambda wildcards: study.homes[wildcards.name].jobs[name.format(**wildcards)]


def shards(stage):
    """The marks that a stage's shards leave, if it has any."""
    return lambda wildcards: [
        f"{RESULTS}/{wildcards.name}/shards/{stage}-{wildcards.converter}/{number}"
        for number in range(plan(wildcards).workload.shards(stage, wildcards.converter))
    ]


def leaders(stage, file):
    """The same file of the jobs that this one waits for, so as not to make their rows again.

    It must not be `ancient`: while such an input is made again, Snakemake overlooks all else that
    is out of date behind it.
    """
    return lambda wildcards: [
        of([name], file)[0].replace("{converter}", converter)
        for name, converter in study.leaders(stage, wildcards.name, wildcards.converter)
    ]


def needs(stage, wildcards):
    home = final(wildcards) if stage == "export" else plan(wildcards)
    return home.workload.needs(stage, wildcards.get("converter", ""), "shard" in wildcards.keys())


def resources(stage, needs=needs):
    def resource(key):
        return lambda wildcards, threads, attempt: site.resources(
            needs(stage, wildcards), threads, attempt
        ).get(key)

    return {key: resource(key) for key in site.keys}


def study_resources(stage):
    return resources(stage, lambda stage, wildcards: study.studies[wildcards.name].needs(stage))


def study_pages(tables):
    """A synthetic study's outputs."""
    return dict(PAGE, tables=published(tables, ["csv"], folder=""))


def each_vae(files):
    models, latents = zip(*vaes.models)
    return collect(files, zip, model=models, latents=latents, allow_missing=True)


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


def if_neural(file):
    return lambda wildcards: (
        of([wildcards.name], file)[0] if CONVERTERS[wildcards.converter].neural else []
    )


def final(wildcards):
    return study.finals[wildcards.name]


def of_final(file):
    return lambda wildcards: collect(
        file, name=final(wildcards).name, converter=final(wildcards).converters
    )


def corpus_folders(wildcards):
    return collect(CORPUS, corpus=plan(wildcards).corpora)


def published(tables, formats, folder="tables/"):
    """An experiment's tables, of which `snakemake --report` takes the CSV files."""
    return [
        file if ending != "csv" else report(file, category="{name}", subcategory="Tables")
        for table in tables
        for ending in formats
        for file in [f"<results>/{{name}}/{folder}{table}.{ending}"]
    ]


def outputs():
    """The files that this study's jobs have written."""
    folder = Path(RESULTS, "{name}")
    patterns = {
        re.sub(r"{\w+}", "*", str(file.relative_to(folder)))
        for rule in workflow.rules
        for file in map(Path, map(strip_wildcard_constraints, rule.output))
        if file.is_relative_to(folder)
    }
    found = [file for name in study.homes for p in patterns for file in Path(RESULTS, name).glob(p)]
    return [*found, *(Path(job) for home in study.homes.values() for job in home.jobs.values())]


def outline():
    # The synthetic studies take nothing from the corpus. Snakemake knows its targets only later.
    return "" if {"dispeech", *study.studies} & {*sys.argv} else study.outline()


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


# A wildcard inside a path variable would escape its constraint, so rules spell out {name}.
pathvars:
    store=STORE,


wildcard_constraints:
    name=one_of(study.pipelines),
    corpus=one_of(study.corpora),
    converter=one_of(CONVERTERS),
    digest="[0-9a-f]{16}",
    section="[a-z]+",
    shard="[0-9]+",
    model=one_of(dispeech.MODELS),
    latents="[0-9]+",
    part=one_of(lsgmm.PARTS),
