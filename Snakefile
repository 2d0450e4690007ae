from snakemake.utils import min_version

min_version("9.27")

# Config files are merged deeply, so the demo's is read only when no other names a corpus.
if not any(key in (config.get("corpus") or {}) for key in ("format", "path")):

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


rule all:
    default_target: True
    input:
        plan.all(),
        rules.vote.output,
        rules.tables.output,


rule fetch:
    input:
        rules.encoder.output,
        rules.checkpoints.output,
        rules.listener.output if plan.checked else [],
        plan.corpus_folder,


onsuccess:
    print(jobs.outcome(Path(rules.tables.output.text), STARTED), end="")


onerror:
    print(jobs.failures(Path(RESULTS).glob("*/logs/*.log"), STARTED), end="", file=sys.stderr)
