rule mixture:
    input:
        job=job("mixture-{part}"),
    output:
        table="<results>/{name}/parts/{part}.parquet",
    log:
        "<results>/{name}/logs/mixture-{part}.log",
    wildcard_constraints:
        name=mixtures.name,
    conda:
        ENVIRONMENT
    resources:
        **study_resources("mixture"),
    script:
        "../job.py"


rule mixture_report:
    input:
        job=job("mixture_report"),
        parts=collect(rules.mixture.output.table, part=lsgmm.PARTS, allow_missing=True),
    output:
        **study_pages(lsgmm.TABLES),
    log:
        "<results>/{name}/logs/mixture_report.log",
    wildcard_constraints:
        name=mixtures.name,
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"
