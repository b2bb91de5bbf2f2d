from hypper.study.cache.tasks import run_job
from hypper.study.stages.download import download

run_job(snakemake, download)
