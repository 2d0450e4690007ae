# A job's description replaces its earlier ones, so going back to old settings is a change too.
rule describe:
    output:
        "{home}/jobs/{job}/{digest}.json",
    log:
        "{home}/jobs/{job}/{digest}.log",
    priority: FIRST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        text=lambda wildcards: study.descriptions[wildcards.digest],
    shell:
        """
        find "$(dirname {output:q})" -type f -delete
        printf '%s\\n' {params.text:q} >{log:q}
        mv {log:q} {output:q}
        """
