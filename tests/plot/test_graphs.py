import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from hypper import Hypergraph
from hypper.plot import draw_hypergraph, draw_value_ratings

TABLE = pd.DataFrame({"_cost": [r"$\bad{$"] * 2 + ["low"] * 3, "size": ["s", "l", "l", "l", None]})
GRAPH = Hypergraph(TABLE, ["yes", "yes", "no", "no", "no"])
NAMES = [r"_cost = $\bad{$", "_cost = low", "size = l", "size = s", "size is missing"]


def test_each_outline_holds_its_rows_and_names_stay_text():
    pytest.importorskip("xgi")
    ax = draw_hypergraph(GRAPH, Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["no", "yes", *NAMES]
    dots = ax.collections[0]
    for outline, rows in zip(ax.patches, [[0, 1], [2, 3, 4], [1, 2, 3], [0], [4]], strict=True):
        assert outline.get_path().contains_points(dots.get_offsets()[rows]).all()
    assert np.unique(dots.get_facecolors(), axis=0, return_counts=True)[1].tolist() == [3, 2]


def test_a_large_table_is_refused():
    with pytest.raises(ValueError, match="too many to draw"):
        draw_hypergraph(Hypergraph(np.ones((300, 1)), np.arange(300) % 2))


def test_bars_are_the_ratings_farthest_from_zero():
    ratings = pd.Series([0.9, -0.8, 0.1, -0.2, 0.3], GRAPH.values, name="R1")
    ax = draw_value_ratings(ratings, top=3, ax=Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert [bar.get_width() for bar in ax.patches] == [-0.8, 0.3, 0.9]
    assert [text.get_text() for text in ax.get_yticklabels()] == [NAMES[1], NAMES[4], NAMES[0]]
