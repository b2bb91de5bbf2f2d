from hypper.study.cache.tasks import run_job
from paper_claims.page import write_replication

run_job(snakemake, write_replication)
