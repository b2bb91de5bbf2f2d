# snakemake --profile profiles/cluster
# For any scheduler with a submit command. This one suits PBS Pro; put yours in its place here,
# or with --cluster-generic-submit-cmd. Run time is in minutes.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=00:{resources.runtime}:00
jobs: 100
cores: 4
local-cores: 2
retries: 2
latency-wait: 60
group-components:
  - short_folds=8
  - short_describe=8
  - short_resample=16
  - short_select=16
  - short_train=16
  - short_score=8
