rule vote:
    input:
        job=plan.vote,
        manifest=rules.manifest.output.manifest,
        probabilities=collect(rules.train.output.probabilities, converter=plan.converters),
    output:
        predictions="<experiment>/predictions.parquet",
    log:
        "<experiment>/logs/vote.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule tables:
    input:
        job=plan.tables,
        predictions=rules.vote.output.predictions,
        checks=[rules.check.output.check] if plan.checked else [],
    output:
        summary="<experiment>/tables/summary.parquet",
        summary_csv="<experiment>/tables/summary.csv",
        folds="<experiment>/tables/folds.parquet",
        folds_csv="<experiment>/tables/folds.csv",
        text="<experiment>/tables/summary.txt",
    log:
        "<experiment>/logs/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"
