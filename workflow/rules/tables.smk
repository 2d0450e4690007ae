rule vote:
    input:
        job=job("vote"),
        manifest=rules.manifest.output.manifest,
        probabilities=each(PROBABILITIES, "converters"),
        validation=each(VALIDATION, "converters"),
    output:
        predictions="<results>/{name}/predictions.parquet",
        people="<results>/{name}/people.parquet",
        choices="<results>/{name}/choices.parquet",
    log:
        "<results>/{name}/logs/vote.log",
    localrule: not study.large
    conda:
        ENVIRONMENT
    resources:
        **resources("tables"),
    script:
        "../job.py"


rule tables:
    input:
        job=job("tables"),
        manifest=rules.manifest.output.manifest,
        predictions=rules.vote.output.predictions,
        people=rules.vote.output.people,
        choices=rules.vote.output.choices,
        centres=each(rules.features.output.centres, "converters"),
        checks=when("checked", rules.check.output.check),
    output:
        tables=[
            *published(evaluation.TABLES, ["parquet", "csv"]),
            *published(publication.TABLES, publication.FORMATS),
        ],
        text="<results>/{name}/tables/summary.txt",
    log:
        "<results>/{name}/logs/tables.log",
    localrule: not study.large
    conda:
        ENVIRONMENT
    resources:
        **resources("tables"),
    script:
        "../job.py"
