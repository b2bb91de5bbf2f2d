from hypper.study.cache.tasks import run_job
from hypper.study.stages.folds import make_folds

run_job(snakemake, make_folds)
