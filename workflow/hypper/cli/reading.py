"""The flags that say how to read a file, declared once for every command that reads one."""

import functools
import inspect
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hypper.errors import UserError, unknown

if TYPE_CHECKING:
    from hypper.tables.options import ReadOptions

Command = Callable[..., None]

_FILE_HELP = "A table: CSV, TSV, xlsx, Parquet, JSON, ARFF, Stata, SAS and others."
_TARGET_HELP = "The column to predict."
_TYPE_HELP = "category, number, date, boolean, tags or text. Repeatable."
_DECIMALS = {"point": ".", "comma": ","}

# A field of ReadOptions -> its type, flag, placeholder and help. Each defaults to None: not given.
_FLAGS: dict[str, tuple[Any, str, str | None, str]] = {
    "positive": (str, "--positive", "LABEL", "The class of interest; by default the rarer one."),
    "types": (list[str], "--type", "NAME=TYPE", _TYPE_HELP),
    "drop": (list[str], "--drop", "COLUMN", "Leave a column out. Repeatable."),
    "keep": (list[str], "--keep", "COLUMN", "Use a column that would be left out. Repeatable."),
    "group": (str, "--group", "COLUMN", "Keep each value of this column within one fold."),
    "time": (str, "--time", "COLUMN", "Make folds in the order of this column."),
    "auto_time": (
        bool,
        "--auto-time/--no-time",
        None,
        "Whether a date that hypper finds orders the folds. By default it does.",
    ),
    "auto_group": (
        bool,
        "--auto-group/--no-group",
        None,
        "Whether a repeating customer that hypper finds stays in one fold. By default it does.",
    ),
    "missing": (list[str], "--missing", "TEXT", "A cell text that means missing. Repeatable."),
    "merge_spellings": (
        bool,
        "--merge-spellings/--exact-spellings",
        None,
        "Whether values that differ in case or spacing are one. By default they are.",
    ),
    "decimal": (str, "--decimal", "point|comma", "The decimal mark."),
    "day_first": (bool, "--day-first/--month-first", None, "How to read 01/02/2024."),
    "separator": (
        str,
        "--separator",
        "CHARACTER",
        "The field separator, or tab, space or whitespace.",
    ),
    "quotes": (bool, "--quotes/--no-quotes", None, "Whether double quotes enclose cells."),
    "encoding": (str, "--encoding", "NAME", "The text encoding, such as cp1250."),
    "sheet": (str, "--sheet", "NAME", "The workbook's sheet."),
    "member": (str, "--member", "NAME", "The file to read inside an archive."),
    "skip": (int, "--skip", "LINES", "Lines to pass over at the top."),
    "header": (bool, "--header/--no-header", None, "Without one, names are column_1 and so on."),
}
# These say how a file is stored, so they apply to a new file as well as to a training file.
_STORAGE_FLAGS = (
    *("missing", "decimal", "day_first", "separator", "quotes", "encoding", "sheet", "member"),
    *("skip", "header"),
)


def reading_flags(*, optional: bool = False) -> Callable[[Command], Command]:
    """Give a command FILE, --target and the other reading flags.

    The command takes `file` (a Path) and `options` (a ReadOptions) besides its own parameters.
    With `optional`, FILE and --target may be left out together, and both are then None.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(file: Path | None, target: str | None, **given: Any) -> None:
            flags = _pop_flags(given, _FLAGS)
            command(file=file, options=_options(file, target, flags), **given)

        target = typer.Option("--target", metavar="COLUMN", help=_TARGET_HELP)
        first = [
            _declare("file", Path, typer.Argument(metavar="FILE", help=_FILE_HELP), not optional),
            _declare("target", str, target, not optional),
        ]
        return _signed(wrapper, [*first, *_parameters(command, ("file", "options"), _FLAGS)])

    return decorate


def storage_flags(command: Command) -> Command:
    """Give a command the flags that say how a new file is stored, as the dict `overrides`."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        flags = _pop_flags(given, _STORAGE_FLAGS)
        # Any target will do, since only the other fields are checked and taken.
        command(overrides=_validated("target", flags).model_dump(include=set(flags)), **given)

    return _signed(wrapper, _parameters(command, ("overrides",), _STORAGE_FLAGS))


def _pop_flags(given: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := given.pop(name)) not in (None, [])}


def _signed(wrapper: Command, parameters: list[inspect.Parameter]) -> Command:
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _declare(name: str, kind: Any, about: Any, required: bool = False) -> inspect.Parameter:
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=Annotated[kind if required else kind | None, about],
    )


def _parameters(
    command: Command, supplied: Container[str], flags: Container[str]
) -> list[inspect.Parameter]:
    """List a command's own parameters, but for those that the wrapper supplies, then the flags."""
    own = inspect.signature(command).parameters.values()
    return [
        *(p.replace(kind=p.KEYWORD_ONLY) for p in own if p.name not in supplied),
        *(
            _declare(name, kind, typer.Option(flag, metavar=metavar, help=text, show_default=False))
            for name, (kind, flag, metavar, text) in _FLAGS.items()
            if name in flags
        ),
    ]


def _options(file: Path | None, target: str | None, flags: dict[str, Any]) -> "ReadOptions | None":
    if file is None:
        if target is not None or flags:
            raise UserError("--target and the other reading flags need a FILE to read.")
        return None
    if not target:
        raise UserError("name the column to predict with --target.")
    return _validated(target, flags)


def _validated(target: str, flags: dict[str, Any]) -> "ReadOptions":
    from pydantic import ValidationError

    from hypper.tables.options import ReadOptions

    if "types" in flags:
        flags["types"] = dict(map(_name_and_type, flags["types"]))
    if "decimal" in flags:
        flags["decimal"] = _DECIMALS.get(flags["decimal"], flags["decimal"])
    try:
        return ReadOptions(target=target, **flags)
    except ValidationError as error:
        problem = error.errors()[0]
        flag = _FLAGS.get(str(problem["loc"][0]), (None, "--target"))[1]
        raise UserError(f"{flag}: {problem['msg'].removeprefix('Value error, ')}.") from error


def _name_and_type(given: str) -> tuple[str, str]:
    from hypper.tables.options import KINDS

    name, _, kind = given.rpartition("=")
    if not name:
        raise UserError(f"--type takes NAME=TYPE, such as zip=category, not {given!r}.")
    if kind not in KINDS:
        raise UserError(unknown("type", kind, KINDS))
    return name, kind
