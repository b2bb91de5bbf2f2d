from hypper.files import atomic
from hypper.plot.gallery import draw_gallery
from hypper.study.cache.tasks import logging_to

with logging_to(snakemake.log[0]), atomic(snakemake.output[0]) as folder:
    folder.mkdir()
    draw_gallery(folder)
