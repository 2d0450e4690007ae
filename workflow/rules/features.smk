rule encoder:
    input:
        job=job("encoder"),
    output:
        encoder="<results>/{name}/encoder.json",
    log:
        "<results>/{name}/logs/encoder.log",
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


FEATURES = "<results>/{name}/features/{converter}.parquet"
TO_ENCODE = dict(
    manifest=rules.manifest.output.manifest,
    conversions=CONVERSIONS,
    encoder=rules.encoder.output.encoder,
    audio_store="<store>/audio/.created",
    store="<store>/features/.created",
    after_leaders=leaders("features", FEATURES),
)


rule features_shard:
    input:
        **TO_ENCODE,
        job=job("features-{converter}-shards"),
    output:
        touch("<results>/{name}/shards/features-{converter}/{shard}"),
    log:
        "<results>/{name}/logs/features-{converter}-{shard}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("features"),
    script:
        "../job.py"


rule features:
    input:
        **TO_ENCODE,
        job=job("features-{converter}"),
        after_shards=shards("features"),
    output:
        features=FEATURES,
        centres="<results>/{name}/centres/{converter}.parquet",
    log:
        "<results>/{name}/logs/features-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("features"),
    script:
        "../job.py"
