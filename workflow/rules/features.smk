rule encoder:
    input:
        job=job("encoder"),
    output:
        encoder="<experiment>/encoder.json",
    log:
        "<experiment>/logs/encoder.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule features:
    input:
        job=job("features-{converter}"),
        manifest=rules.manifest.output.manifest,
        conversions=rules.convert.output.conversions,
        encoder=rules.encoder.output.encoder,
        audio_store="<store>/audio/.created",
        store="<store>/features/.created",
    output:
        features="<experiment>/features/{converter}.parquet",
        centres="<experiment>/centres/{converter}.parquet",
    log:
        "<experiment>/logs/features-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"
