from hypper.study.clean import clean
from hypper.study.tasks import logging_to

with logging_to(snakemake.log[0]):
    removed = clean([*snakemake.params.keep, snakemake.log[0]])
print(f"Removed {removed} files that the config no longer names.")
