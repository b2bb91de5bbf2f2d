from hypper.study.resample import resample
from hypper.study.tasks import run_job

run_job(snakemake, resample)
