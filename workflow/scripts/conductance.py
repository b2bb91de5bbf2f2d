from hypper.replication.conductance import measure_conductance
from hypper.study.cache.tasks import run_job

run_job(snakemake, measure_conductance)
