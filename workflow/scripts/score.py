from hypper.study.cache.tasks import run_job
from hypper.study.stages.scoring import score

run_job(snakemake, score)
