"""The entries of the method catalogues."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE)
_WORDS = {"true": True, "false": False, "null": None}


def _retype(value: Any) -> Any:
    """Read `1e-3` from YAML, and nested values from `--config`, which both arrive as text."""
    if isinstance(value, dict):
        return {key: _retype(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_retype(inner) for inner in value]
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("-").isdigit() else float(value)
    return _WORDS.get(value.lower(), value)


Params = Annotated[dict[str, Any], AfterValidator(_retype)]
Grid = Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], AfterValidator(_retype)]


class Method(BaseModel):
    """What samplers, selectors and classifiers have in common."""

    model_config = ConfigDict(extra="forbid")

    estimator: str | None = Field(
        None,
        description="What builds the method: `package.module:Name` or `folder/file.py:Name`. "
        "For a classifier also `lightgbm` or `catboost`. Only `none` has no estimator.",
    )
    params: Params = Field(
        {},
        description="Fixed arguments. `{import: path}` stands for that object, and "
        "`{import: path, params: {...}}` for a call of it.",
    )
    grid: list[Grid] = Field(
        [],
        description="Arguments to tune on each fold's validation half: lists of values by name, "
        "or a list of such grids.",
    )
    input: Literal["table", "numbers", "indicators"] | None = Field(
        None,
        description="What the method is given: the DataFrame as it is; scaled numbers and one-hot "
        "categories; or one-hot bins and categories. By default `table` for hypper's own methods "
        "and `numbers` for all others.",
    )
    max_rows: PositiveInt | None = Field(
        None, description="Skip the method, and say so, on more training rows than this."
    )

    def __init__(self, /, grid: Any = (), **fields: Any) -> None:
        super().__init__(grid=[grid] if isinstance(grid, dict) else grid, **fields)


class EncoderEntry(BaseModel):
    """A transformer that comes before a sampler."""

    model_config = ConfigDict(extra="forbid")

    estimator: str = Field(description="Its import path.")
    params: Params = Field({}, description="Its arguments.")


class SamplerEntry(Method):
    """A sampler of the catalogue."""

    sized: bool = Field(
        False, description="Run at each of `sizes`, passed as counts in `sampling_strategy`."
    )
    draws: PositiveInt | str = Field(
        1,
        description="Random draws to pick from on validation: a number, or the name of a sampler "
        "for as many as it has settings.",
    )
    bags: PositiveInt = Field(1, description="Samples drawn, whose models are averaged.")
    encoder: EncoderEntry | None = Field(
        None,
        description="The `estimator` and `params` of a transformer. It is fitted to all training "
        "rows, and the sampler and the classifier get its output.",
    )
    job: str | None = Field(
        None,
        pattern=r"^\w+$",
        description="Samplers with the same `job` run in one process and share their searches.",
    )


class SelectorEntry(Method):
    """A selector of the catalogue."""

    sized: bool = Field(
        True,
        description="Cut the selector's ranking at each of `betas`. "
        "If false, use the features that it keeps.",
    )


class ClassifierEntry(Method):
    """A classifier of the catalogue."""

    alone: bool = Field(
        False, description="Run on all rows and columns only, and judge no sampler or selector."
    )
    shortlist_with: str | None = Field(
        None, description="A cheaper classifier that narrows a method's grid to `shortlist`."
    )
