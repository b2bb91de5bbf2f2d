"""What a user can say about how a table is read."""

import codecs
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

Kind = Literal["category", "number", "date", "boolean", "tags", "text"]
KINDS = get_args(Kind)
# The kinds whose cells stay text, and have spellings.
WORDED = ("category", "tags", "text")

# The separator of aligned columns: any run of spaces and tabs.
WHITESPACE = "whitespace"

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _as_text(value: Any) -> Any:
    """Undo YAML's typing of a bare `1` or `yes`."""
    return str(value).lower() if isinstance(value, bool | int | float) else value


Text = Annotated[str, BeforeValidator(_as_text)]


class ReadOptions(BaseModel):
    """The target of a table, and an override for each decision that the reader makes."""

    model_config = ConfigDict(extra="forbid")

    target: Text = Field(min_length=1, description="The column to predict.")
    positive: Text | None = Field(
        None,
        description="The label of interest; by default the rarer of two. "
        "With more classes, this one is set against the rest.",
    )
    types: dict[Text, Kind] = Field(
        {}, description="Column types by name: category, number, date, boolean, tags or text."
    )
    default_type: Kind | None = Field(
        None, description="The type of every column not in `types`; by default each is inferred."
    )
    drop: list[Text] = Field([], description="Columns to leave out.")
    keep: list[Text] = Field(
        [], description="Columns to use although they look like identifiers or give the label away."
    )
    screen: bool = Field(
        True,
        description="Leave out identifiers and columns that give the label away, and look for "
        "a time, a repeating customer and copied rows to arrange the folds by.",
    )
    group: Text | None = Field(
        None, description="A column whose values each stay within one fold. Not a feature."
    )
    time: Text | None = Field(
        None, description="A date or number column that orders the folds. Not a feature."
    )
    auto_time: bool = Field(
        True,
        description="Without `group` or `time`, order the folds by a date or year that says when "
        "each row happened.",
    )
    auto_group: bool = Field(
        True,
        description="Without `group`, look for a repeating customer or device, and score new ones.",
    )
    missing: list[Text] = Field(
        [], description="Cell texts that mean missing in every column, besides the empty cell."
    )
    merge_spellings: bool = Field(
        True, description="Merge values that differ only in letter case or spacing."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark; by default what the numbers show."
    )
    day_first: bool | None = Field(
        None, description="Whether 01/02/2024 is 1 February; by default what the dates show."
    )
    encoding: str | None = Field(None, description="The text encoding; by default detected.")
    separator: str | None = Field(
        None,
        description="The field separator: one character, `tab`, `space`, or `whitespace` for "
        "aligned columns. Detected if unset.",
    )
    quotes: bool | None = Field(
        None,
        description="Whether double quotes enclose cells. By default they do, unless they would "
        "join lines that look like rows, which is an error.",
    )
    sheet: Text | None = Field(
        None, description="The workbook's sheet; by default the first that holds the target."
    )
    member: str | None = Field(
        None, description="The file to read inside a zip or tar archive that holds several."
    )
    skip: int = Field(0, ge=0, description="Lines to pass over at the top of the file.")
    header: bool = Field(
        True,
        description="Whether a row names the columns. Without one they take their names from "
        "`columns`, or are column_1, column_2 and so on.",
    )
    columns: list[Text] = Field(
        [], description="The column names of a file that has no header row."
    )
    labels_file: str | None = Field(
        None, description="A file beside the table that holds the target, one label to a line."
    )
    head: int | None = Field(None, gt=0, description="Read only this many rows from the top.")
    sample: float | None = Field(
        None, gt=0, le=1, description="Keep this share of each class: the same rows every time."
    )

    def without_folds(self) -> Self:
        """Return the options for a command that makes no folds, and so seeks no column for them."""
        return self.model_copy(update={"auto_time": False, "auto_group": False})

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is None or separator == WHITESPACE:
            return separator
        separator = _SEPARATOR_NAMES.get(separator, separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ValueError(
                "give one ASCII character other than a quote, tab, space or whitespace"
            )
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        if encoding is not None:
            try:
                "a".encode(codecs.lookup(encoding).name)
            except LookupError:
                raise ValueError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
        return encoding
