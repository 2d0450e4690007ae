# The profile behind `--profile slurm`. Your cluster's names go in site.yaml, beside this file.
__use_yte__: true
__definitions__:
  - from subprocess import getoutput

executor: slurm
jobs: 100  # in the queue at once
cores: 4  # of each job
retries: 2  # each with twice the memory and time
latency-wait: 60

# Without accounting, sacct knows no job, and Snakemake would wait for ever.
slurm-status-command: ?"sacct" if "/slurmdbd" in getoutput("scontrol show config") else "squeue"
slurm-init-seconds-before-status-checks: 10
