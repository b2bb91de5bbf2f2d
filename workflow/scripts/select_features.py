from hypper.study.cache.tasks import run_job
from hypper.study.stages.selection import select

run_job(snakemake, select)
