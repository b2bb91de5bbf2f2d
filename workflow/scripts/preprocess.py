from hypper.study.cache.tasks import run_job
from hypper.study.stages.preprocess import preprocess

run_job(snakemake, preprocess)
