from hypper.study.cache.tasks import logging_to
from hypper.study.stages.clean import clean

with logging_to(snakemake.log[0]):
    removed = clean([*snakemake.params.keep, snakemake.log[0]])
print(f"Removed {removed} files that the config no longer names.")
