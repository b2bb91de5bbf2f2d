"""The list of commands, and how their failures are shown.

A command's module imports pandas and the rest inside the command, so that help is quick.
"""

import io
import sys
from typing import Annotated

import typer

from hypper.cli.inspect import inspect
from hypper.cli.predict import predict
from hypper.cli.rank import rank
from hypper.cli.resample import resample
from hypper.cli.run import fit, plan, run
from hypper.errors import UserError
from hypper.text import printable

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (inspect, rank, resample, fit, run, plan, predict):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("hypper-pipeline"))
        raise typer.Exit


@app.callback()
def _hypper(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Resampling and feature selection for tables with a rare outcome."""


def run_app(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake ends in one message and exit status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="hypper")
    except (UserError, OSError, MemoryError) as error:
        lines = (str(error) or "out of memory").split("\n")
        print("Error:", "\n".join(map(printable, lines)), file=sys.stderr)
        raise SystemExit(1) from None
