from hypper.study.folds import make_folds
from hypper.study.tasks import run_job

run_job(snakemake, make_folds)
