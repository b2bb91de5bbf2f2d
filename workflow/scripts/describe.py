from hypper.study.cache.tasks import run_job
from hypper.study.stages.describe import describe

run_job(snakemake, describe)
