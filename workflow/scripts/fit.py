from hypper.study.cache.tasks import run_job
from hypper.study.stages.fit import fit

run_job(snakemake, fit)
