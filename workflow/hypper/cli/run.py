"""`hypper fit`, `run` and `plan`: a model and a study of one's own file, and what a study costs."""

from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hypper.cli.display import print_notes
from hypper.cli.reading import Command, reading_flags
from hypper.errors import UserError

if TYPE_CHECKING:
    from hypper.tables.options import ReadOptions

Cores = Annotated[
    int | None, typer.Option(min=1, help="Jobs to run at once; by default all cores.")
]
_TEST_HELP = "Measure the model's score on this file, on which nothing is fitted or chosen."
_PRECISION_HELP = "Set the threshold so that this share of the flagged rows is right."
_COST_HELP = "Set the threshold for least cost, where a miss costs this many false alarms."


def _study_command(name: str, summary: str, compare: bool) -> Command:
    def command(
        file: Path | None,
        options: "ReadOptions | None",
        out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder.")],
        test: Annotated[Path | None, typer.Option(metavar="FILE", help=_TEST_HELP)] = None,
        precision: Annotated[float | None, typer.Option(min=0, max=1, help=_PRECISION_HELP)] = None,
        miss_cost: Annotated[float | None, typer.Option(min=0, help=_COST_HELP)] = None,
        cores: Cores = None,
    ) -> None:
        from hypper.study.run import own_file
        from hypper.study.run.config_file import CONFIG
        from hypper.study.run.folder import check_folder

        aim, read = {"precision": precision, "miss_cost": miss_cost}, {}
        if file and options:
            flags, table = own_file.read_request(own_file.Request(file, options, test, aim), out)
            print_notes(table.notes)
            read = own_file.set_up(out, flags, table, needs_auto=not compare)
            del table  # The comparison may take hours, and needs the memory.
        elif test or precision or miss_cost or not (out / CONFIG).is_file():
            raise UserError(
                f"give FILE and --target, or only --out with a folder that has {CONFIG}."
            )
        check_folder(out)
        own_file.run_study(out, cores or own_file.all_cores(), read, compare)

    command.__name__ = name
    command.__doc__ = f"{summary}\n\nWithout FILE, go by DIR/config.yaml."
    return reading_flags(optional=True)(command)


fit = _study_command("fit", "Save a model of a file, and a page that says how good it is.", False)
run = _study_command("run", "Do what `fit` does, then compare the model with other methods.", True)


def plan(
    config: Annotated[Path, typer.Argument(help="A config file, or the folder of a study.")],
    cores: Cores = None,
) -> None:
    """Estimate the fits, time, disk and memory that a config still needs."""
    from hypper.study.config.schema import load_config, read_yaml
    from hypper.study.plan.estimate import describe_plan
    from hypper.study.plan.planner import Plan
    from hypper.study.run.config_file import CONFIG
    from hypper.study.run.own_file import all_cores

    folder, file = (config, CONFIG) if config.is_dir() else (Path(), config)
    with chdir(folder):
        print(describe_plan(Plan(load_config(read_yaml(file))), cores or all_cores()))
