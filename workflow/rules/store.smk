# The store is not an output, so Snakemake never deletes it. If the user deletes a section, its new
# marker reruns the jobs that fill it.
rule store:
    output:
        "<store>/{section}/.created",
    log:
        "<store>/logs/{section}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "echo $(date) $RANDOM | tee {output:q} > {log:q}"


# Without its own records Snakemake would overlook changed settings. This marker is lost with them,
# and then every job looks again at what the store holds.
use rule store as history with:
    output:
        ".snakemake/voicevote/history",
    log:
        "<store>/logs/history.log",
