PROBABILITIES = "<results>/{name}/probabilities/{converter}.parquet"
VALIDATION = "<results>/{name}/validation/{converter}.parquet"


rule train:
    input:
        job=job("train-{converter}"),
        manifest=rules.manifest.output.manifest,
        voices=rules.convert.output.voices,
        features=rules.features.output.features,
        feature_store="<store>/features/.created",
        store="<store>/fits/.created",
    output:
        probabilities=PROBABILITIES,
        validation=VALIDATION,
    log:
        "<results>/{name}/logs/train-{converter}.log",
    wildcard_constraints:
        name=one_of(name for name, plan in study.pipelines.items() if not plan.finetuned),
    conda:
        ENVIRONMENT
    threads: workflow.cores
    script:
        "../job.py"


rule finetune:
    input:
        job=job("finetune-{converter}"),
        manifest=rules.manifest.output.manifest,
        voices=rules.convert.output.voices,
        conversions=rules.convert.output.conversions,
        encoder=rules.encoder.output.encoder,
        audio_store="<store>/audio/.created",
        store="<store>/fits/.created",
    output:
        probabilities=PROBABILITIES,
        validation=VALIDATION,
    log:
        "<results>/{name}/logs/finetune-{converter}.log",
    wildcard_constraints:
        name=one_of(name for name, plan in study.pipelines.items() if plan.finetuned),
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        gpu=lambda wildcards: int(plan(wildcards).config["features"]["device"] != "cpu"),
    script:
        "../job.py"
