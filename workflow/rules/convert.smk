rule convert:
    input:
        job=job("convert-{converter}"),
        manifest=rules.manifest.output.manifest,
        store="<store>/audio/.created",
        # A wrong file or model name should fail before hours of conversion, not after.
        checkpoints=ancient(rules.checkpoints.output.checkpoints),
        after=ancient("<results>/{name}/encoder.json"),
    output:
        voices="<results>/{name}/voices/{converter}.parquet",
        conversions="<results>/{name}/conversions/{converter}.parquet",
    log:
        "<results>/{name}/logs/convert-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        gpu=lambda wildcards: plan(wildcards).gpus(wildcards.converter),
    script:
        "../job.py"
