"""The flags of the commands that write a table."""

from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv, .parquet or .xlsx file.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace --out even if hypper did not write it.")
]
