rule listener:
    input:
        job=job("listener"),
        encoder=rules.encoder.output.encoder,
    output:
        listener="<results>/{name}/listener.json",
    log:
        "<results>/{name}/logs/listener.log",
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"


rule check:
    input:
        job=job("check"),
        manifest=rules.manifest.output.manifest,
        voices=each(rules.convert.output.voices, "checked"),
        conversions=each(rules.convert.output.conversions, "checked"),
        listener=rules.listener.output.listener,
        audio_store="<store>/audio/.created",
        store="<store>/check/.created",
    output:
        check="<results>/{name}/tables/conversion.parquet",
        check_csv="<results>/{name}/tables/conversion.csv",
    log:
        "<results>/{name}/logs/check.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        **resources("check"),
    script:
        "../job.py"
