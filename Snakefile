from snakemake.utils import min_version

min_version("9.27")

# Config files are merged deeply, so the demo's is read only when no other names a corpus.
if not {*config, *(config.get("corpus") or {})} & {"experiments", "format", "path"}:

    configfile: workflow.source_path("config/config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/describe.smk"
include: "workflow/rules/store.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/checkpoints.smk"
include: "workflow/rules/convert.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/check.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/disentanglement.smk"
include: "workflow/rules/lsgmm.smk"


PRINTED = [
    *of(study.plans, rules.tables.output.text),
    *of(study.overviews, rules.overview.output.text),
]
PAGES = of([*study.pages, *study.studies], rules.report.output.page)


rule all:
    default_target: True
    input:
        study.jobs,
        of(study.plans, *rules.vote.output, *rules.tables.output, *rules.report.output),
        of(study.overviews, *rules.overview.output),


rule scores:
    input:
        study.jobs,
        PRINTED,


rule model:
    input:
        [path for final in study.finals.values() for path in final.jobs.values()],
        of(study.plans, *rules.export.output),


rule fetch:
    input:
        of(study.plans, *rules.encoder.output, *rules.checkpoints.output),
        of([name for name, plan in study.plans.items() if plan.checked], *rules.listener.output),
        collect(CORPUS, corpus=study.corpora),


rule dispeech:
    input:
        of([vaes.name], *DISPEECH["shards"], DISPEECH["scale"]),


rule disentanglement:
    input:
        of([vaes.name], *rules.vae_report.output),


rule lsgmm:
    input:
        of([mixtures.name], *rules.mixture_report.output),


if workflow.output_settings.dryrun:
    print(outline(), end="", file=sys.stderr)
elif workflow.is_main_process:
    sys.stderr.writelines(damage.sweep(outputs(), Path(STORE)))


onstart:
    print(outline(), end="", file=sys.stderr)


onsuccess:
    print(jobs.outcome(PRINTED, PAGES, of(study.plans, *rules.export.output), STARTED), end="")


onerror:
    print(jobs.failures(Path(RESULTS).glob("**/logs/*.log"), STARTED), end="", file=sys.stderr)
