# The files themselves are not outputs, which Snakemake would delete. Like the other downloads, this
# runs where Snakemake does, so that compute nodes need no network.
rule checkpoints:
    input:
        job=job("checkpoints"),
    output:
        checkpoints="<results>/{name}/checkpoints.json",
    log:
        "<results>/{name}/logs/checkpoints.log",
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../job.py"
