"""A table for people to read, as CSV, Markdown and LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from hypper.files import write_text
from hypper.report import text
from hypper.tables.writing.writer import write_table

MISSING = "–"
FORMATS = {"size": "g", "p_value": ".2g", "p_holm": ".2g", "cpu_seconds": ".3g"}
FORMATS |= {"features_kept": ".1f", "rows_kept": ",.0f", "gain": ".4f", "rating": ".4f"}


@dataclass(frozen=True)
class Sheet:
    """A table with its caption.

    Attributes
    ----------
    data : DataFrame
        The plain values, for CSV.
    caption : str
    shown : DataFrame, optional
        The cells for people to read, where they are not just `data` rounded.
    bold : set of (row, column)
        The positions of the cells to stress.
    """

    data: pd.DataFrame
    caption: str = ""
    shown: pd.DataFrame | None = None
    bold: set[tuple[int, int]] = field(default_factory=set)

    @property
    def header(self) -> list[str]:
        """The columns' names."""
        return list(self._table.columns)

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        return [pd.api.types.is_numeric_dtype(dtype) for dtype in self._table.dtypes]

    @property
    def rows(self) -> list[list[str]]:
        """The cells, as unescaped text."""
        formats = [FORMATS.get(name, ".3f") for name in self.header]
        return [list(map(_cell, row, formats)) for row in self._table.itertuples(index=False)]

    @property
    def _table(self) -> pd.DataFrame:
        return self.data if self.shown is None else self.shown

    def write(self, folder: Path, name: str) -> None:
        """Write the three files."""
        write_table(self.data, folder / f"{name}.csv")
        write_text(folder / f"{name}.md", self.to_markdown())
        write_text(folder / f"{name}.tex", self.to_latex())

    def to_markdown(self) -> str:
        """A pipe table with the caption under it."""
        header, *rows = self._escaped(text.markdown, "**{}**")
        rule = ["--:" if numeric else ":--" for numeric in self.numeric]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        return "\n".join([*lines, "", text.markdown(self.caption), ""])

    def to_latex(self) -> str:
        """A booktabs tabular with the caption as a comment, to go in a float of one's own."""
        header, *rows = (
            rf"{' & '.join(row)} \\" for row in self._escaped(text.latex, r"\textbf{{{}}}")
        )
        alignment = "".join("r" if numeric else "l" for numeric in self.numeric)
        top = [f"% {text.latex(self.caption)}", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
        return "\n".join([*top, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])

    def _escaped(self, escape: Callable[[str], str], stress: str) -> list[list[str]]:
        rows = [list(map(escape, row)) for row in self.rows]
        for row, column in self.bold:
            rows[row][column] = stress.format(rows[row][column])
        return [list(map(escape, self.header)), *rows]


def _cell(value: object, float_format: str) -> str:
    if pd.isna(value):
        return MISSING
    if isinstance(value, float):
        return format(value, float_format)
    return f"{value:,}" if isinstance(value, int) else str(value)
