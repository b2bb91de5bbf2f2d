from hypper.study.publish import publish
from hypper.study.tasks import logging_to

with logging_to(snakemake.log[0]):
    publish(snakemake.params.sources)
