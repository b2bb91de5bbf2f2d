import shutil
from pathlib import Path

from hypper.files import atomic
from hypper.study.cache.tasks import logging_to

with logging_to(snakemake.log[0]), atomic("results/replication") as folder:
    shutil.copytree(snakemake.params.source, folder, ignore=shutil.ignore_patterns(".*"))
print(f"The page is {next(Path('results/replication').glob('*.md'))}.")
