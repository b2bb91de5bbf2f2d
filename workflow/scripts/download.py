from hypper.study.download import download
from hypper.study.tasks import run_job

run_job(snakemake, download)
