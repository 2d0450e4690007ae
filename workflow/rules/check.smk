if plan.checked:

    rule listener:
        input:
            job=plan.listener,
            encoder=rules.encoder.output.encoder,
        output:
            listener="<experiment>/listener.json",
        log:
            "<experiment>/logs/listener.log",
        # A wrong model name should fail before hours of conversion, not after.
        priority: 2
        localrule: True
        conda:
            ENVIRONMENT
        script:
            "../job.py"

    rule check:
        input:
            job=plan.check,
            manifest=rules.manifest.output.manifest,
            voices=collect(rules.convert.output.voices, converter=plan.checked),
            conversions=collect(rules.convert.output.conversions, converter=plan.checked),
            listener=rules.listener.output.listener,
            audio_store="<store>/audio/.created",
            store="<store>/check/.created",
        output:
            check="<experiment>/tables/conversion.parquet",
            check_csv="<experiment>/tables/conversion.csv",
        log:
            "<experiment>/logs/check.log",
        priority: 1
        conda:
            ENVIRONMENT
        threads: workflow.cores
        script:
            "../job.py"
