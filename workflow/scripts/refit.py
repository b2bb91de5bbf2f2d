from hypper.study.refit import refit
from hypper.study.tasks import run_job

run_job(snakemake, refit)
