import re

import numpy as np
import pytest

from hypper.report.figures import draw_figures
from hypper.report.page import write_page
from hypper.report.tables import write_tables

NONE = {"none": ("none", np.nan, 0)}
ENN = {"enn": ("enn", np.nan, 0)}


def publish(results, folder):
    write_tables(results, folder)
    for dataset in (None, *results.datasets):
        draw_figures(results, folder / "figures", dataset)
    write_page(results, [folder / "figures"], folder / "report.html")
    for path in folder.rglob("*.*"):
        text = re.sub(r"base64,[^\"]*", "", path.read_text())
        assert not re.search(r"\b(nan|inf)\b", text, re.IGNORECASE), path.name
    return re.search("<h2>(.*)</h2>", (folder / "report.html").read_text())[1]


@pytest.mark.parametrize(
    ("design", "headline"),
    [
        ({"resampling": NONE}, "No method was compared"),
        ({"selection": {"x": ("x", 0.5, 0), "y": ("y", np.nan, 0)}}, "No method was compared"),
        ({"resampling": NONE | ENN, "n_folds": 2}, "Nothing beats"),
        ({"resampling": NONE | ENN, "n_folds": 1}, "No method was compared"),
    ],
    ids=["one method", "no control", "two folds", "one fold"],
)
def test_small_studies_get_plain_statements(study, tmp_path, design, headline):
    assert publish(study(**design), tmp_path).startswith(headline)


def test_all_ties_with_several_classes(study, tmp_path):
    results = study(resampling=NONE | ENN | {"smote": ("smote", np.nan, 0)})
    results.scores[["ap", "validation_ap", "problem"]] = 0.3, 0.3, "predicted a constant"
    results.datasets["a"] |= {"classes": {"x": 5, "y": 9, "z": 7}, "positive": None}
    assert publish(results, tmp_path) == "Nothing beats doing nothing."
    assert "All methods tie" in (tmp_path / "tables/friedman.md").read_text()


def test_a_study_in_which_everything_was_skipped(study, tmp_path):
    results = study(datasets=["a", "b"])
    results.scores[["ap", "auroc", "validation_ap", "problem"]] = np.nan, np.nan, np.nan, "no rows"
    for facts in results.datasets.values():
        facts |= {"features": [], "values": [], "notes": []}
    assert publish(results, tmp_path).startswith("No method could be scored")
