from hypper.study.cache.tasks import run_job
from hypper.study.stages.train import train

run_job(snakemake, train)
