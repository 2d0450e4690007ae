CONVERSIONS = "<results>/{name}/conversions/{converter}.parquet"
TO_CONVERT = dict(
    manifest=rules.manifest.output.manifest,
    store="<store>/audio/.created",
    checkpoints=if_neural(rules.checkpoints.output.checkpoints),
    after_leaders=leaders("convert", CONVERSIONS),
)


rule measure_shard:
    input:
        **TO_CONVERT,
        job=job("measure-{converter}-shards"),
    output:
        touch("<results>/{name}/shards/measure-{converter}/{shard}"),
    log:
        "<results>/{name}/logs/measure-{converter}-{shard}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("measure"),
    script:
        "../job.py"


rule convert_shard:
    input:
        **TO_CONVERT,
        job=job("convert-{converter}-shards"),
        after_measures=shards("measure"),
    output:
        touch("<results>/{name}/shards/convert-{converter}/{shard}"),
    log:
        "<results>/{name}/logs/convert-{converter}-{shard}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("convert"),
    script:
        "../job.py"


rule convert:
    input:
        **TO_CONVERT,
        job=job("convert-{converter}"),
        after_shards=shards("convert"),
    output:
        voices="<results>/{name}/voices/{converter}.parquet",
        conversions=CONVERSIONS,
    log:
        "<results>/{name}/logs/convert-{converter}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("convert"),
    script:
        "../job.py"
