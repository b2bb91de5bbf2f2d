from hypper.study.scoring import score
from hypper.study.tasks import run_job

run_job(snakemake, score)
