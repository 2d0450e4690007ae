rule convert:
    input:
        job=lambda wildcards: plan.convert(wildcards.converter),
        manifest=rules.manifest.output.manifest,
        store="<store>/audio/.created",
        # A wrong model name should fail before hours of conversion, not after.
        after=ancient("<experiment>/encoder.json"),
    output:
        voices="<experiment>/voices/{converter}.parquet",
        conversions="<experiment>/conversions/{converter}.parquet",
    log:
        "<experiment>/logs/convert-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"
