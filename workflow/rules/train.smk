rule train:
    input:
        job=lambda wildcards: plan.train(wildcards.converter),
        manifest=rules.manifest.output.manifest,
        voices=rules.convert.output.voices,
        features=rules.features.output.features,
        feature_store="<store>/features/.created",
        store="<store>/fits/.created",
    output:
        probabilities="<experiment>/probabilities/{converter}.parquet",
    log:
        "<experiment>/logs/train-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"
