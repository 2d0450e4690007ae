rule probes:
    input:
        job=job("probes"),
        manifest=rules.manifest.output.manifest,
        encoder=rules.encoder.output.encoder,
        voices=each(rules.convert.output.voices, "converters"),
        features=each(FEATURES, "converters"),
        store="<store>/features/.created",
    output:
        probes="<results>/{name}/tables/probes.parquet",
        sheet=published(["probes"], ["csv"])[0],
    log:
        "<results>/{name}/logs/probes.log",
    localrule: not study.large
    conda:
        ENVIRONMENT
    resources:
        **resources("probes"),
    script:
        "../job.py"


rule report:
    input:
        job=job("report"),
        manifest=rules.manifest.output.manifest,
        predictions=rules.vote.output.predictions,
        people=rules.vote.output.people,
        tables=published(evaluation.TABLES, ["parquet"]),
        probes=rules.probes.output.probes,
        checks=when("checked", rules.check.output.check),
        encoder=rules.encoder.output.encoder,
        listeners=when("checked", rules.listener.output.listener),
        checkpoints=rules.checkpoints.output.checkpoints,
        conversions=each(rules.convert.output.conversions, "embedded"),
        audio_stores=when("embedded", "<store>/audio/.created"),
    output:
        **PAGE,
    log:
        "<results>/{name}/logs/report.log",
    localrule: not study.large
    conda:
        ENVIRONMENT
    threads: min(workflow.cores, 4)
    resources:
        **resources("report"),
    script:
        "../job.py"


rule overview:
    input:
        job=job("overview"),
        summaries=of(study.plans, "<results>/{name}/tables/summary.parquet"),
        folds=of(study.plans, "<results>/{name}/tables/folds.parquet"),
        selections=of(study.plans, "<results>/{name}/tables/selection.parquet"),
    output:
        tables=published(publication.TABLES, publication.FORMATS),
        text="<results>/{name}/tables/overview.txt",
        page=PAGE["page"],
    log:
        "<results>/{name}/logs/overview.log",
    wildcard_constraints:
        name=one_of(study.overviews),
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"
