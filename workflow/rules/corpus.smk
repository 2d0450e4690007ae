rule corpus:
    input:
        job=lambda wildcards: study.corpora[wildcards.corpus],
    output:
        folder=directory(CORPUS),
    log:
        "<results>/_corpora/logs/{corpus}.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule manifest:
    input:
        job=job("manifest"),
        store="<store>/probes/.created",
        after=corpus_folders,
    output:
        manifest="<results>/{name}/manifest.parquet",
    log:
        "<results>/{name}/logs/manifest.log",
    wildcard_constraints:
        name=one_of(study.plans),
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("manifest"),
    script:
        "../job.py"
