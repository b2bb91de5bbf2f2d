"""`hypper.run`, and the step from the first answer to the comparison."""

import asyncio
import subprocess
import sys

import polars as pl
import pytest
import yaml

import hypper
from hypper.errors import UserError


def test_a_frame_gets_its_answer_and_then_a_comparison_that_refits_nothing(
    tmp_path, make_orders, capsys
):
    orders, out = make_orders(), tmp_path / "my study"
    first = hypper.run(pl.from_pandas(orders), "returned", out, compare=False, drop=["visits"])
    assert f"{first.ap:.3f}" in capsys.readouterr().out
    assert first.model.feature_names_in_.tolist() == ["shop", "tier", "amount"]
    with pytest.raises(UserError, match="compare=True"):
        first.scores  # noqa: B018
    config = yaml.safe_load((out / "config.yaml").read_text())
    short = {"samplers": ["none"], "selectors": [], "classifiers": ["auto"], "folds": 2}
    (out / "config.yaml").write_text(yaml.safe_dump(config | short | {"repeats": 1}))
    (fitted,) = out.glob("results/work/fit/*/evidence.zip")
    written = fitted.stat().st_mtime_ns

    async def cell():
        """A notebook runs its cells inside an event loop."""
        return hypper.run(pl.from_pandas(orders), target="returned", out=out, drop=["visits"])

    study = asyncio.run(cell())
    assert [path.stat().st_mtime_ns for path in out.rglob("evidence.zip")] == [written]
    assert (study.ap, study.ap_interval) == (first.ap, first.ap_interval)
    assert study.scores["classifier"].tolist() == ["auto", "auto"]
    assert "&lt;h1&gt;Should you resample" in study._repr_html_()


def test_mistakes_are_raised(tmp_path, make_orders):
    orders = make_orders().assign(mixed=[1, "a"] * 200)
    for words, arguments in {
        "argument dorp": {"dorp": ["shop"]},
        "not both": {"precision": 0.5, "miss_cost": 2},
        "cannot show": {"precision": 0.99},
    }.items():
        with pytest.raises(UserError, match=words):
            hypper.run(orders, "returned", tmp_path, **arguments)


def test_fit_loads_neither_snakemake_nor_matplotlib():
    script = (
        "import sys, hypper.cli.app, hypper.study.run.own_file, hypper.study.run.first_answer;"
        "print(*{'snakemake', 'matplotlib', 'catboost'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
