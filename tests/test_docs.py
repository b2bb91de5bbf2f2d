"""The manual's examples run, its links lead somewhere, and its references are current."""

import doctest
import inspect
import re
import runpy
import shlex
from pathlib import Path

import pandas as pd
import pytest
import yaml

import hypper
from hypper.cli.app import run_app
from hypper.study.config.schema import load_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)


@pytest.mark.parametrize(
    "name", ["Hypergraph", "AutoClassifier", "HypperClassifier", "HyperedgeEncoder"]
)
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(inspect.getmodule(getattr(hypper, name)))[:2]
    assert failed == 0 < attempted


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_references_are_current():
    pages = runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text("utf-8") != text] == []


def test_configs_in_the_docs_and_benchmarks_are_valid():
    texts = [text for page in PAGES for text in blocks(page, "yaml")]
    texts += [path.read_text("utf-8") for path in ROOT.glob("benchmarks/studies/*.yaml")]
    assert len([load_config(yaml.safe_load(text)) for text in texts]) > 8


def test_the_tutorials_file_commands(tmp_path, monkeypatch, capsys):
    """tests/workflow and .ci/wheel cover `run`, which takes minutes."""
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/tutorial.md"
    exec(blocks(page, "python")[0], {})
    for line in "".join(blocks(page, "sh")).splitlines():
        if (arguments := shlex.split(line)[1:])[0] != "run":
            with pytest.raises(SystemExit, match="0"):
                run_app(arguments)
    assert "identifier" in capsys.readouterr().out
    assert len(pd.read_csv("scored.csv")) == 200
    assert "weight" in pd.read_csv("sample.csv")
