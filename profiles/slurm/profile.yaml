# snakemake --profile profiles/slurm
# Each rule asks for its own memory and time. Name your account and partition with
# --default-resources slurm_account=NAME slurm_partition=NAME.
executor: slurm
jobs: 100
# The most cores that one submission asks for: grouped jobs beyond this run one after another.
cores: 4
local-cores: 2
retries: 2
latency-wait: 60
# squeue works with or without an accounting database.
slurm-status-command: squeue
group-components:
  - short_folds=8
  - short_describe=8
  - short_resample=16
  - short_select=16
  - short_train=16
  - short_score=8
