rule encoder:
    input:
        job=job("encoder"),
    output:
        encoder="<results>/{name}/encoder.json",
    log:
        "<results>/{name}/logs/encoder.log",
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
        features="<results>/{name}/features/{converter}.parquet",
        centres="<results>/{name}/centres/{converter}.parquet",
    log:
        "<results>/{name}/logs/features-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"
