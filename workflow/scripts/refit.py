from hypper.study.cache.tasks import run_job
from hypper.study.stages.refit import refit

run_job(snakemake, refit)
