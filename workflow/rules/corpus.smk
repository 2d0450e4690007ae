if plan.corpus:

    rule corpus:
        input:
            job=plan.corpus,
        output:
            folder=directory(plan.corpus_folder[0]),
        log:
            "<experiment>/logs/corpus.log",
        localrule: True
        conda:
            ENVIRONMENT
        script:
            "../job.py"


rule manifest:
    input:
        job=plan.manifest,
        store="<store>/probes/.created",
        after=plan.corpus_folder,
    output:
        manifest="<experiment>/manifest.parquet",
    log:
        "<experiment>/logs/manifest.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"
