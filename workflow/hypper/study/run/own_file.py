"""A study of the user's own file: what `hypper fit` and `hypper run` do."""

import os
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.study.cache.locations import RESULTS
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.run.config_file import CONFIG, dataset_name, write_config
from hypper.study.run.folder import add_snakefile, check_folder
from hypper.study.run.lock import take_lock
from hypper.tables.options import ReadOptions
from hypper.tables.reader import Table, read_table
from hypper.text import printable


@dataclass(frozen=True)
class Request:
    """A file and what the user said of it. `aim` has the keys of the config's `threshold`."""

    file: Path
    options: ReadOptions
    test: Path | None = None
    aim: dict[str, float | None] = field(default_factory=dict)


def all_cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_request(request: Request, out: Path) -> tuple[dict[str, Any], Table]:
    """Check a request and read its file, writing nothing. Return its part of the config too."""
    file, test, name = request.file, request.test, dataset_name(request.file)
    check_folder(out, file, test)
    aim = {key: value for key, value in request.aim.items() if value is not None}
    flags: dict[str, Any] = {"threshold": aim} if aim else {}
    load_config(flags)
    table = read_table(file, request.options)
    if test:
        if not test.is_file():
            raise UserError(f"{test}: there is no such file.")
        if file_digest(test) == file_digest(file):
            raise UserError(f"{test} is the training file again, so its score would be too high.")
        flags["test_file"] = _from_folder(test, out)
    entry = {"path": _from_folder(file, out)} | request.options.model_dump(exclude_defaults=True)
    entry |= dict(zip(("rows", "features"), table.features.shape, strict=True))
    return {"datasets": [name], "dataset_catalogue": {name: entry}} | flags, table


def set_up(out: Path, flags: dict[str, Any], table: Table, needs_auto: bool) -> dict[str, Table]:
    """Write the study's config. Return the table by its name, if the config reads it as it was."""
    out.mkdir(parents=True, exist_ok=True)
    with chdir(out), take_lock():
        write_config(flags, table.labels.value_counts().min(), needs_auto)
        ((name, entry),) = flags["dataset_catalogue"].items()
        is_unedited = read_yaml(CONFIG)["dataset_catalogue"].get(name) == entry
    return {name: table} if is_unedited else {}


def run_study(out: Path, cores: int, read: dict[str, Table], compare: bool) -> None:
    """Bring the model and its page up to date and print the answer, then compare the methods."""
    # These load scikit-learn, which a mistake in the flags or the file should not wait for.
    from hypper.report.answer import answers_text
    from hypper.study.run.first_answer import first_answer

    with chdir(out):
        with take_lock():
            add_snakefile()
            shown = answers_text(first_answer(cores, read, compare))
        read.clear()
        print(shown, end="")
        page = printable(Path(RESULTS, "report.html").resolve())
        if compare:
            from hypper.study.run.launch import launch

            if shown:
                print(f"The model and {page} are ready. Now the comparison.", flush=True)
            launch(CONFIG, cores, shown)
        elif shown:
            print(f"For more, open {page}")
        else:
            raise UserError(f"{CONFIG} asks for no automatic model. Give FILE and --target.")


def _from_folder(file: Path, out: Path) -> str:
    """Name a file inside the study's folder so that the folder can move."""
    path, folder = file.absolute(), out.absolute()
    return str(path.relative_to(folder) if folder in path.parents else path)
