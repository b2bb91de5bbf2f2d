from hypper.study.selection import select
from hypper.study.tasks import run_job

run_job(snakemake, select)
