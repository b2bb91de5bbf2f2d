"""Write the reference pages from the code that they describe. Run it with `make docs`."""

import inspect
import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from typer.main import get_command

import hypper
from hypper.cli.app import app
from hypper.study.config import entries
from hypper.study.config.building import settings_of
from hypper.study.config.schema import Config, RepeatsRule, Threshold, load_config
from hypper.tables.sources import Dataset

DOCS = Path(__file__).parent
NOTE = "<!-- Written by docs/generate.py: change the code, then run `make docs`. -->"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def fields(model: type[BaseModel], without: type[BaseModel] = BaseModel) -> str:
    def default(field: Any) -> str:
        value = {} if isinstance(field.default, BaseModel) else field.default
        return "" if field.is_required() else f"`{json.dumps(value)}`"

    own = {k: field for k, field in model.model_fields.items() if k not in without.model_fields}
    rows = [[f"`{key}`", default(field), field.description or ""] for key, field in own.items()]
    return table(["Key", "Default", "Meaning"], rows)


def catalogue(kind: str) -> str:
    rows = []
    for name, entry in getattr(load_config({}), f"{kind}_catalogue").items():
        given = entry.model_dump(exclude_defaults=True, exclude={"estimator", "grid"})
        details = [f"`{key}: {json.dumps(value)}`" for key, value in given.items()]
        if entry.grid:
            details.append(f"a grid of {len(settings_of({'grid': entry.grid}))} settings")
        built = f"`{entry.estimator.rpartition(':')[2]}`" if entry.estimator else "Does nothing"
        rows.append([f"`{name}`", built, ", ".join(details)])
    return table(["Name", "Estimator", "Entry"], rows)


def config_page() -> list[str]:
    parts = [
        "# Config reference",
        "[config/README.md](../config/README.md) says how configs are loaded and combined.",
        *("## Top-level keys", fields(Config)),
        f"`metrics` may hold {_choices(Config, 'metrics')}.",
        *("### repeats_for", fields(RepeatsRule)),
        *("### threshold", fields(Threshold)),
        *("## Datasets", "[Datasets](datasets.md) lists the built-in ones.", fields(Dataset)),
        *("## Methods", "Every sampler, selector and classifier takes:", fields(entries.Method)),
    ]
    for kind in ("sampler", "selector", "classifier"):
        model = getattr(entries, f"{kind.title()}Entry")
        parts += [f"### {kind.title()}s", fields(model, entries.Method), catalogue(kind)]
    return parts


def _choices(model: type[BaseModel], key: str) -> str:
    names = model.model_json_schema()["properties"][key]["items"]["enum"]
    return ", ".join(f"`{name}`" for name in names)


def commands_page() -> list[str]:
    group: Any = get_command(app)
    flags = {name: list(map(_flag, command.params)) for name, command in group.commands.items()}
    reading = [flag for flag in flags["inspect"] if flag in flags["run"]]
    parts = ["# Commands", "A mistake in a file or a flag ends with one message and exit status 1."]
    for name, command in group.commands.items():
        own = [flag for flag in flags[name] if flag not in reading]
        also = " It takes the [reading flags](#reading-flags)." * (own != flags[name])
        parts += [f"## hypper {name}", inspect.cleandoc(command.help) + also]
        parts += [table(["Argument", "Meaning"], own)] if own else []
    guide = "[Files](files.md) explains the decisions that these override."
    return [*parts, "## Reading flags", guide, table(["Argument", "Meaning"], reading)]


def _flag(parameter: Any) -> list[str]:
    if parameter.param_type_name == "argument":
        return [f"`{parameter.metavar or parameter.name.upper()}`", parameter.help or ""]
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    value = "" if parameter.is_flag else f" {parameter.metavar or 'N'}"
    return [f"`{names}{value}`", parameter.help or ""]


def api_page() -> list[str]:
    parts = ["# Python API", "`help()` on any of these names gives its parameters in full."]
    for module in (hypper, hypper.stats, hypper.plot):
        public = {name: getattr(module, name) for name in module.__all__}
        parts.append(f"## {module.__name__}")
        rows = [_entry(name, item) for name, item in public.items() if callable(item)]
        parts.append(table(["Name", "What it is"], rows))
    methods = {k: v for k, v in vars(hypper.Hypergraph).items() if inspect.isfunction(v)}
    rows = [_entry(name, method) for name, method in methods.items() if name[0] != "_"]
    return [*parts, "## hypper.Hypergraph", table(["Method", "What it gives"], rows)]


def _entry(name: str, item: Any) -> list[str]:
    parameters = (p for p in inspect.signature(item).parameters.values() if p.name != "self")
    listed = ", ".join(str(p.replace(annotation=p.empty)) for p in parameters)
    summary = (inspect.getdoc(item) or "").partition("\n")[0]
    return [f"`{name}({listed})`", re.sub(r":\w+:", "", summary)]


def pages() -> dict[Path, str]:
    made = {"config.md": config_page(), "commands.md": commands_page(), "api.md": api_page()}
    return {DOCS / name: "\n\n".join([NOTE, *parts]) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
