from hypper.study.describe import describe
from hypper.study.tasks import run_job

run_job(snakemake, describe)
