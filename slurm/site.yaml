# Your cluster's names, as `sinfo` and `sshare -U` show them. Slurm chooses what is left empty.
# Either section may also have `qos` and `constraint`.

cpu:
  slurm_partition:
  slurm_account:
  runtime: 1440  # the most minutes that a job may ask for
  mem_mb:  # and the most memory

# Neural conversion, features, the conversion check and fine-tuning.
gpu:
  slurm_partition:
  slurm_account:
  gpu_model:  # such as a100
  runtime: 1440
  mem_mb:
