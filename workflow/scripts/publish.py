from hypper.study.cache.tasks import logging_to
from hypper.study.stages.publish import publish

with logging_to(snakemake.log[0]):
    publish(snakemake.params.sources)
