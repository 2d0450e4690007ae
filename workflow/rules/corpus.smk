if plan.made:

    rule corpus:
        output:
            folder=directory(plan.made[0]),
        log:
            "<experiment>/logs/corpus.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            job=lambda wildcards: plan.corpus(),
        script:
            "../job.py"


rule manifest:
    input:
        store="<store>/probes/.created",
        after=[*rules.history.output, *plan.made],
    output:
        manifest="<experiment>/manifest.parquet",
    log:
        "<experiment>/logs/manifest.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        job=lambda wildcards: plan.manifest(),
    script:
        "../job.py"
