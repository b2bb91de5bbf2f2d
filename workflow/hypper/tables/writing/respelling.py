"""Writing new values the way that a file's column writes its own."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from hypper.tables.column import Column
from hypper.tables.schema import ColumnSchema
from hypper.tables.typing.dates import CLOCK

_DIGITS = re.compile(r"[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?")
_EXAMPLES = 1000
_TOKEN = re.compile(r"\d+|[A-Za-z]+|[^\dA-Za-z]+")
_FIELDS = ("%Y", "%b", "%B", "%a", "%A", "%p", "%d", "%m", "%y", "%H", "%I", "%M", "%S")


def respell(new: pd.Series, old: pd.Series, column: Column, schema: ColumnSchema) -> list[str]:
    """Spell new values of a feature whose rows `old` were read from the cells `column`."""
    if schema.kind not in ("number", "date", "boolean"):
        return new.astype("str").fillna("").tolist()
    stated = old.notna().to_numpy()
    spelling = pd.Series(column.codes[stated], index=old[stated])
    spelling = spelling[~spelling.index.duplicated()]
    texts = np.array(column.tidy.take(spelling.to_numpy()).to_pylist(), dtype=object)
    position = spelling.index.get_indexer(new)
    cells = np.where(position >= 0, texts[position], "")
    if (unseen := (position < 0) & new.notna().to_numpy()).any():
        examples = pd.Series(texts[:_EXAMPLES], spelling.index[:_EXAMPLES])
        spell = _spell_dates if schema.kind == "date" else _spell_numbers
        cells[unseen] = spell(new[unseen], examples, schema)
    return cells.tolist()


def _spell_numbers(numbers: pd.Series, examples: pd.Series, schema: ColumnSchema) -> list[str]:
    """Use the column's decimal mark, its number of decimals and its unit."""
    if schema.unit == CLOCK:
        step = "s" if examples.str.count(":").max() > 1 else "min"
        spans = pd.to_timedelta(numbers, unit="h").dt.round(step).map(str)
        return spans.str.removeprefix("0 days ").str.removesuffix(":00" * (step == "min")).tolist()
    mark = schema.decimal or "."
    digits = [found.group() for text in examples if (found := _DIGITS.search(text))]
    decimals = max((len(text.partition(mark)[2]) for text in digits), default=0)
    form = ".15g" if any("e" in text.lower() for text in digits) else f"z.{decimals}f"
    dressed = (x for x in examples if schema.unit and schema.unit in x and _DIGITS.search(x))
    before, *_, after = _DIGITS.split(re.sub(r"[-+−()]", "", next(dressed, "0")), maxsplit=1)
    scaled = numbers * 100 if schema.unit == "%" else numbers
    return [f"{before}{format(number, form).replace('.', mark)}{after}" for number in scaled]


def _spell_dates(moments: pd.Series, examples: pd.Series, schema: ColumnSchema) -> list[str]:
    """Use the column's pattern, or ISO 8601 if none is found. `examples` are texts by date."""
    if parts := _spell_parts(pd.DatetimeIndex(moments), examples):
        return ["".join(row) for row in zip(*parts, strict=True)]
    example = max(examples, key=len)
    day_first = schema.day_first is not False and not example[:4].isdigit()
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        pattern = guess_datetime_format(example, dayfirst=day_first)
    pattern = pattern or ("%Y-%m-%d %H:%M:%S" if ":" in example else "%Y-%m-%d")
    return moments.dt.tz_localize("UTC").dt.strftime(pattern).tolist()


def _spell_parts(moments: pd.DatetimeIndex, examples: pd.Series) -> list[list[str]]:
    """Find the field that each run of digits or letters shows in all the examples, and fill it."""
    tokens = examples.map(_TOKEN.findall)
    tokens = tokens[tokens.map(len) == tokens.map(len).mode()[0]]
    shown = {field: _bare(tokens.index.strftime(field)) for field in _FIELDS}
    parts = []
    for column in zip(*tokens, strict=True):
        field = next((field for field, texts in shown.items() if texts == _bare(column)), None)
        if field is None and len(set(column)) > 1:
            return []
        shown.pop(field or "", None)
        texts = moments.strftime(field).tolist() if field else [column[0]] * len(moments)
        if field and min(map(len, column)) == 1:
            texts = [text.removeprefix("0") for text in texts]
        if "".join(column).isupper() or "".join(column).islower():
            texts = [text.upper() if column[0].isupper() else text.lower() for text in texts]
        parts.append(texts)
    return parts


def _bare(texts: Iterable[str]) -> list[str]:
    return [text.lower().lstrip("0") for text in texts]
