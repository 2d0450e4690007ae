rule encoder:
    input:
        after=rules.history.output,
    output:
        encoder="<experiment>/encoder.json",
    log:
        "<experiment>/logs/encoder.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=lambda wildcards: plan.encoder(),
    script:
        "../job.py"


rule features:
    input:
        manifest=rules.manifest.output.manifest,
        conversions=rules.convert.output.conversions,
        encoder=rules.encoder.output.encoder,
        audio_store="<store>/audio/.created",
        store="<store>/features/.created",
    output:
        features="<experiment>/features/{converter}.parquet",
    log:
        "<experiment>/logs/features-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        job=lambda wildcards: plan.features(),
    script:
        "../job.py"
