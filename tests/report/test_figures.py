import dataclasses
import json
from xml.etree import ElementTree

import pandas as pd

from hypper.report import charts
from hypper.report.figures import draw_figures
from hypper.report.nemenyi import nemenyi
from hypper.stats import rank_test


def words(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


def bars(test):
    lines = nemenyi(test).get_lines()
    return {(min(x), max(x)) for x in (line.get_xdata() for line in lines if line.get_lw() > 2)}


def test_every_kind_of_figure_is_drawn_and_listed(published):
    indexes = published.glob("figures/*captions.json")
    listed = [figure for path in indexes for figure in json.loads(path.read_bytes())]
    assert sorted(figure["name"] for figure in listed) == sorted(
        path.stem for path in published.glob("figures/*.svg")
    )
    assert {figure["kind"] for figure in listed} == {
        *("intervals", "box", "nemenyi", "precision_recall", "calibration", "rows_kept"),
        *("features_kept", "time", "features", "values", "won_back", "selection_means"),
    }


def test_users_text_is_drawn_as_typed(published, odd_names):
    (features,) = published.glob("figures/*.features.svg")
    assert set(odd_names) <= set(words(features))
    (diagram,) = published.glob("figures/*.resampling.*.nemenyi.svg")
    assert all(name in " ".join(words(diagram)) for name in odd_names)


def test_only_diagrams_over_folds_carry_the_caveat(published):
    for path in published.glob("figures/*nemenyi*"):
        across = path.name.startswith(("resampling.", "selection."))
        assert ("these folds only" in " ".join(words(path))) != across


def test_bars_join_methods_within_the_critical_difference_once_friedman_rejects():
    # Ranks 1 to 4 in six blocks: the critical difference is 1.71.
    test = rank_test(pd.DataFrame([[4, 3, 2, 1]] * 6, columns=list("abcd")))
    assert bars(test) == {(1, 2), (2, 3), (3, 4)}
    assert bars(dataclasses.replace(test, p_value=0.2)) == {(1, 4)}


def test_boxes_lie_on_their_methods_rows():
    summary = pd.DataFrame({"method": ["z", "skipped", "a"], "problem": ["", "why", ""]})
    scores = pd.DataFrame({"method": ["a"] * 5 + ["z", "skipped"], "ap": [1, 2, 3, 4, 5, 9, None]})
    axes = charts.boxes(summary, scores)
    assert [text.get_text() for text in axes.texts] == ["z", "skipped †", "a"]
    assert axes.collections[1].get_segments()[2].tolist() == [[2, 2], [4, 2]]


def test_other_formats_and_equal_bytes(study, tmp_path):
    results = study(datasets=["a", "b"], selection={"x": ("x", 0.5, 0)})
    for run in "12":
        draw_figures(results, tmp_path / run, formats=["svg", "pdf", "png"])
    for suffix in ("svg", "pdf", "png"):
        first, second = tmp_path.glob(f"*/*.{suffix}")
        assert first.read_bytes() == second.read_bytes()
