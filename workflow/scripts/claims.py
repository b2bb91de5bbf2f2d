from hypper.replication.page import write_replication
from hypper.study.cache.tasks import run_job

run_job(snakemake, write_replication)
