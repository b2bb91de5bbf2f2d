import sys

from hypper.study.cache.tasks import run_job
from hypper.study.stages.train import train

# LightGBM imports scikit-learn if it can, for wrappers that this job does not use. That takes
# longer than many a job's fits.
if snakemake.params.tasks[0]["settings"]["classifier"]["estimator"] == "lightgbm":
    sys.modules["sklearn"] = None

run_job(snakemake, train)
