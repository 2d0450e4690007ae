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
