from hypper.study.cache.tasks import run_job
from hypper.study.stages.resample import resample

run_job(snakemake, resample)
