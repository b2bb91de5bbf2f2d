"""Early cutoff: a change to the reader that leaves a table's content as it was refits nothing.

Later tasks know a table by the path under which its content was first written. For a file that
has not been read yet that is the table's own path, so a new study is planned whole, without a
checkpoint. Where an earlier reader has read the same bytes with the same options, the planner
reads them again at once and compares.
"""

from pathlib import Path
from zipfile import is_zipfile

from hypper.files import write_text
from hypper.study.cache.tasks import Task


def table_key(task: Task) -> str:
    """Return what stands for the table of a `preprocess` task in the digests that follow."""
    table = Path(task.output)
    if not table.exists() and not _alias(table).exists():
        source = table.name.partition("-")[0]
        if earlier := list(filter(is_zipfile, table.parent.glob(f"{source}-*.zip"))):
            write_text(_alias(table), _key(_same_content(task, earlier)))
    return _key(table)


def _same_content(task: Task, earlier: list[Path]) -> Path:
    from hypper.study.cache.store import content_digest
    from hypper.study.stages.preprocess import preprocess

    table = Path(task.output)
    if not Path(task.inputs["raw"]).is_file():
        return table
    preprocess(task)
    content = content_digest(table, without="notes")
    return next((old for old in earlier if content_digest(old, without="notes") == content), table)


def _key(table: Path) -> str:
    alias = _alias(table).read_text("utf-8") if _alias(table).exists() else ""
    return alias if alias.endswith(".zip") else table.as_posix()


def _alias(table: Path) -> Path:
    return table.with_suffix(".alias")
