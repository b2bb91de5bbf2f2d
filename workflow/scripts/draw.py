from hypper.files import atomic
from hypper.plot.gallery import draw_gallery
from hypper.study.cache.tasks import Task, run_job


def draw(task: Task) -> None:
    with atomic(task.output) as folder:
        folder.mkdir()
        draw_gallery(folder)


run_job(snakemake, draw)
