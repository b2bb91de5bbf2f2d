from hypper.study.cache.publishing import publish
from hypper.study.cache.tasks import logging_to
from hypper.study.run.outcome import edited_files

params = snakemake.params
with logging_to(snakemake.log[0]):
    edited = publish(params.target, params.sources, params.get("origin"))
if edited:
    print(edited_files(edited))
