PROBABILITIES = "<results>/{name}/probabilities/{converter}.parquet"
VALIDATION = "<results>/{name}/validation/{converter}.parquet"
TO_FIT = dict(
    manifest=rules.manifest.output.manifest,
    voices=rules.convert.output.voices,
    store="<store>/fits/.created",
)
TO_TRAIN = dict(TO_FIT, features=FEATURES, feature_store="<store>/features/.created")
TO_FINETUNE = dict(
    TO_FIT,
    conversions=CONVERSIONS,
    encoder=rules.encoder.output.encoder,
    audio_store="<store>/audio/.created",
)


rule train_shard:
    input:
        **TO_TRAIN,
        job=job("train-{converter}-shards"),
    output:
        touch("<results>/{name}/shards/train-{converter}/{shard}"),
    log:
        "<results>/{name}/logs/train-{converter}-{shard}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("train"),
    script:
        "../job.py"


rule train:
    input:
        **TO_TRAIN,
        job=job("train-{converter}"),
        after_shards=shards("train"),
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
    resources:
        **resources("train"),
    script:
        "../job.py"


rule finetune_shard:
    input:
        **TO_FINETUNE,
        job=job("finetune-{converter}-shards"),
    output:
        touch("<results>/{name}/shards/finetune-{converter}/{shard}"),
    log:
        "<results>/{name}/logs/finetune-{converter}-{shard}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("finetune"),
    script:
        "../job.py"


rule finetune:
    input:
        **TO_FINETUNE,
        job=job("finetune-{converter}"),
        after_shards=shards("finetune"),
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
        **resources("finetune"),
    script:
        "../job.py"
