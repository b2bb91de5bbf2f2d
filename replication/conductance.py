from hypper.study.cache.tasks import run_job
from paper_claims.conductance import measure_conductance

run_job(snakemake, measure_conductance)
