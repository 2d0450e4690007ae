# Between these two rules, the folder final/ goes through the same ones as any experiment.
rule everyone:
    input:
        job=lambda wildcards: final(wildcards).jobs["manifest"],
        folded=rules.manifest.output.manifest,
    output:
        manifest="<results>/{name}/final/manifest.parquet",
    log:
        "<results>/{name}/final/logs/manifest.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule export:
    input:
        job=lambda wildcards: final(wildcards).jobs["export"],
        manifest=rules.everyone.output.manifest,
        encoder="<results>/{name}/final/encoder.json",
        checkpoints="<results>/{name}/final/checkpoints.json",
        validation=of_final(VALIDATION),
        audio_store="<store>/audio/.created",
        store="<store>/fits/.created",
    output:
        folder=directory("<results>/{name}/model"),
    log:
        "<results>/{name}/logs/export.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("export"),
    script:
        "../job.py"
