VOWELS = "<results>/{name}/dispeech/{shard}.parquet"
DISPEECH = dict(
    shards=collect(VOWELS, shard=vaes.shards, allow_missing=True),
    scale="<results>/{name}/dispeech.json",
)


rule vowels:
    input:
        job=job("vowels"),
    output:
        part=VOWELS,
    log:
        "<results>/{name}/logs/vowels-{shard}.log",
    wildcard_constraints:
        name=vaes.name,
    conda:
        ENVIRONMENT
    resources:
        **study_resources("vowels"),
    script:
        "../job.py"


rule scale:
    input:
        job=job("scale"),
        shards=DISPEECH["shards"],
    output:
        scale=DISPEECH["scale"],
    log:
        "<results>/{name}/logs/scale.log",
    wildcard_constraints:
        name=vaes.name,
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule vae:
    input:
        **DISPEECH,
        job=job("vae-{model}-{latents}"),
    output:
        weights="<results>/{name}/models/{model}-{latents}/weights.safetensors",
    log:
        "<results>/{name}/logs/vae-{model}-{latents}.log",
    wildcard_constraints:
        name=vaes.name,
    priority: 1  # the long jobs first, so that no core is left waiting for one
    conda:
        ENVIRONMENT
    resources:
        **study_resources("vae"),
    script:
        "../job.py"


rule vae_scores:
    input:
        **DISPEECH,
        job=job("vae_scores-{model}-{latents}"),
        weights=rules.vae.output.weights,
    output:
        codes="<results>/{name}/models/{model}-{latents}/codes.parquet",
        traversals="<results>/{name}/models/{model}-{latents}/traversals.parquet",
        tables=collect(
            "<results>/{name}/models/{model}-{latents}/{table}.parquet",
            table=dispeech.SCORES,
            allow_missing=True,
        ),
    log:
        "<results>/{name}/logs/vae_scores-{model}-{latents}.log",
    wildcard_constraints:
        name=vaes.name,
    conda:
        ENVIRONMENT
    resources:
        **study_resources("vae_scores"),
    script:
        "../job.py"


rule vae_report:
    input:
        job=job("vae_report"),
        scale=DISPEECH["scale"],
        scores=each_vae(rules.vae_scores.output.tables),
        traversals=each_vae(rules.vae_scores.output.traversals),
    output:
        **study_pages([*dispeech.SCORES, "claims"]),
    log:
        "<results>/{name}/logs/vae_report.log",
    wildcard_constraints:
        name=vaes.name,
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"
