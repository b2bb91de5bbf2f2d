from hypper.study.preprocess import preprocess
from hypper.study.tasks import run_job

run_job(snakemake, preprocess)
