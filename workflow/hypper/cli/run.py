"""`hypper run` and `hypper plan`: a study of one's own file, and what a study will cost."""

import os
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hypper.cli.display import print_notes
from hypper.cli.reading import reading_flags
from hypper.errors import UserError

if TYPE_CHECKING:
    from hypper.tables.options import ReadOptions

Cores = Annotated[
    int | None, typer.Option(min=1, help="Jobs to run at once; by default all cores.")
]
_PRECISION_HELP = "Set the model's threshold to reach this precision, not the best F1."
_COST_HELP = "Set the threshold for least cost, where a miss costs this many false alarms."


@reading_flags(optional=True)
def run(
    file: Path | None,
    options: "ReadOptions | None",
    out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder.")],
    cores: Cores = None,
    precision: Annotated[float | None, typer.Option(min=0, max=1, help=_PRECISION_HELP)] = None,
    miss_cost: Annotated[float | None, typer.Option(min=0, help=_COST_HELP)] = None,
) -> None:
    """Compare the methods on a file, write a report, and save the best model.

    Without FILE, run DIR/config.yaml again.
    """
    from hypper.study.run.config_file import CONFIG, write_config
    from hypper.study.run.folder import add_snakefile, check_folder
    from hypper.study.run.launch import launch
    from hypper.study.run.lock import take_lock

    aims = {"precision": precision, "miss_cost": miss_cost}
    aim = {key: value for key, value in aims.items() if value is not None}
    check_folder(out, file)
    if file and options:
        flags = _flags(file, options, out) | ({"threshold": aim} if aim else {})
    elif aim or not (out / CONFIG).is_file():
        raise UserError(f"give FILE and --target, or only --out with a folder that has {CONFIG}.")
    out.mkdir(parents=True, exist_ok=True)
    with chdir(out):
        with take_lock():
            if file:
                write_config(flags)
            add_snakefile()
        launch(CONFIG, cores or _all_cores())


def plan(
    config: Annotated[Path, typer.Argument(help="A config file, or the folder of a study.")],
    cores: Cores = None,
) -> None:
    """Estimate the fits, time, disk and memory that a config still needs."""
    from hypper.study.config.schema import load_config, read_yaml
    from hypper.study.plan.estimate import describe_plan
    from hypper.study.plan.planner import Plan
    from hypper.study.run.config_file import CONFIG

    folder, file = (config, CONFIG) if config.is_dir() else (Path(), config)
    with chdir(folder):
        print(describe_plan(Plan(load_config(read_yaml(file))), cores or _all_cores()))


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _flags(file: Path, options: "ReadOptions", out: Path) -> dict[str, Any]:
    """Read the file, show what was set aside, and return its part of the config."""
    from hypper.study.run.config_file import dataset_name
    from hypper.tables.reader import read_table

    table = read_table(file, options)
    print_notes(table.notes)
    path, folder = file.absolute(), out.absolute()
    entry = {"path": str(path.relative_to(folder) if folder in path.parents else path)}
    entry |= options.model_dump(exclude_defaults=True)
    entry |= dict(zip(("rows", "features"), table.features.shape, strict=True))
    return {"datasets": [dataset_name(file)], "dataset_catalogue": {dataset_name(file): entry}}
