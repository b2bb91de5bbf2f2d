# snakemake --profile profiles/cluster
# For any scheduler with a submit command. These three commands suit PBS Pro; put yours in their
# place here, or with --cluster-generic-submit-cmd, -status-cmd and -cancel-cmd.
__use_yte__: true
__definitions__:
  - import os, shlex, shutil, sys
  - from hypper.study.cache.locations import WORKFLOW
  - flags = " ".join(sys.argv)
  - uses_qsub = "--cluster-generic-submit-cmd" not in flags or "qsub" in flags
  # Grid Engine has a qsub and a qstat too, with other options.
  - is_pbs = uses_qsub and shutil.which("qstat") and "SGE_ROOT" not in os.environ
executor: cluster-generic
# Run time is in minutes.
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=00:{resources.runtime}:00
# Elsewhere these two would misread every job, so Snakemake then watches for marker files.
?if is_pbs:
  cluster-generic-status-cmd: ?shlex.quote(str(WORKFLOW / "profiles/cluster/status"))
  cluster-generic-cancel-cmd: qdel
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
