"""`hypper.run`: a study from Python."""

import html
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pydantic import ValidationError

from hypper.errors import UserError
from hypper.files import atomic
from hypper.frames.containers import as_table, is_frame
from hypper.saved.loading import load
from hypper.study.cache.locations import RESULTS
from hypper.study.run.folder import check_folder
from hypper.study.run.own_file import Request, read_request, set_up
from hypper.tables.options import ReadOptions

_FRAMES = ".frames"
_NAMES = dict.fromkeys(["dataset", "classifier", "method", "family"], str)


@dataclass(frozen=True)
class Study:
    """The results in a study's folder. In a notebook it shows its report.

    Attributes
    ----------
    folder, report : Path
        The study's folder, and its page.
    model : classifier
        The saved model, as `hypper.load` gives it.
    ap, ap_interval : float, tuple of float
        The model's average precision on rows that it never saw, and a 90% interval.
    scores, summary : DataFrame
        The comparison's `scores.csv` and `summary.csv`.
    """

    folder: Path

    @property
    def report(self) -> Path:
        """The page."""
        return self.folder / RESULTS / "report.html"

    @cached_property
    def model(self) -> Any:
        """The saved model."""
        return load(self.folder)

    @property
    def ap(self) -> float:
        """The model's one score."""
        return self.model.about["ap"]

    @property
    def ap_interval(self) -> tuple[float, float]:
        """The score's interval."""
        return tuple(self.model.about["ap_interval"])

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method and fold."""
        return self._table("scores.csv")

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each method."""
        return self._table("summary.csv")

    def _table(self, name: str) -> pd.DataFrame:
        if not (path := self.folder / RESULTS / name).is_file():
            raise UserError("this study has compared no methods yet: run it with compare=True.")
        return pd.read_csv(path, dtype=_NAMES, keep_default_na=False, na_values=[""])

    def _repr_html_(self) -> str:
        page = html.escape(self.report.read_text("utf-8"))
        return f'<iframe sandbox style="width:100%;height:48rem;border:0" srcdoc="{page}"></iframe>'


def run(
    table: Any,
    target: str,
    out: str | Path,
    *,
    test: Any = None,
    precision: float | None = None,
    miss_cost: float | None = None,
    compare: bool = True,
    cores: int | None = None,
    **reading: Any,
) -> Study:
    """Do what `hypper run` does: save a model, write its page, and compare the methods.

    Parameters
    ----------
    table : DataFrame or path
        A pandas, polars or Arrow table, of which the study keeps a copy, or a file.
    target : str
        The column to predict.
    out : path
        The study's folder. A second call does only the work that is new.
    test : DataFrame or path, optional
        Labelled rows to measure the model's score on. Nothing is fitted or chosen on them.
    precision, miss_cost : float, optional
        What the threshold aims at, in place of the best F1.
    compare : bool, default=True
        False stops at the model and its page, as `hypper fit` does.
    cores : int, optional
        Jobs to run at once; by default all cores.
    **reading
        A dataset's keys in the config, such as `drop`, `group`, `time` and `positive`.

    Returns
    -------
    Study

    Raises
    ------
    UserError
        If the table or an argument is unusable, or a job fails. The message names the cause.
    """
    try:
        options = ReadOptions(target=target, **reading)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"argument {problem['loc'][0]}: {problem['msg']}.") from None
    folder = Path(out).expanduser().absolute()
    check_folder(folder)
    file = _as_file(table, folder / _FRAMES / "table.parquet")
    tested = None if test is None else _as_file(test, folder / _FRAMES / "test.parquet")
    request = Request(file, options, tested, {"precision": precision, "miss_cost": miss_cost})
    set_up(folder, *read_request(request, folder), needs_auto=not compare)
    _call("run" if compare else "fit", f"--out={folder}", *([f"--cores={cores}"] if cores else []))
    return Study(folder)


def _as_file(table: Any, path: Path) -> Path:
    if isinstance(table, str | Path):
        return Path(table).expanduser()
    if not is_frame(table):
        raise UserError(f"give a data frame or a path, not a {type(table).__name__}.")
    frame = as_table(table).rename(columns=str).reset_index(drop=True)
    if not frame.columns.is_unique:
        raise UserError("two columns have the same name. Rename one.")
    with atomic(path) as partial:
        pd.DataFrame({name: _storable(cells) for name, cells in frame.items()}).to_parquet(partial)
    return path


def _storable(cells: pd.Series) -> pd.Series:
    """Cells of several types become text, which the reader types as it would a file's."""
    cells = cells.sparse.to_dense() if hasattr(cells, "sparse") else cells
    try:
        pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return cells.astype(object).map(str, na_action="ignore")
    return cells


def _call(*arguments: str) -> None:
    """Snakemake takes over a process's event loop and output, which a notebook needs itself."""
    command = [sys.executable, "-P", "-u", "-X", "utf8", "-m", "hypper.cli", *arguments]
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    complaint = ""
    with subprocess.Popen(command, encoding="utf-8", errors="replace", **pipes) as process:
        for line in process.stdout or ():
            if complaint or line.startswith("Error: "):
                complaint += line
            else:
                print(line, end="", flush=True)
    if process.returncode:
        raise UserError(complaint.removeprefix("Error: ").strip() or "the study did not finish.")
