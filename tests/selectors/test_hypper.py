import zipfile

import numpy as np
import pandas as pd
import pytest

from hypper import Hypergraph, HypperSelector


def test_toy_table_worked_on_paper():
    # The minority has red alone: (1, 0). The majority has red 1, blue 2: (1, 2) / √5.
    table = pd.DataFrame({"colour": ["red", "red", "blue", "blue"]})
    selector = HypperSelector(k=1).fit(table, [1, 0, 0, 0])
    assert selector.scores_ == pytest.approx([(1 - 1 / 5**0.5) + 2 / 5**0.5])


def test_purpose_scores_the_sum_of_the_papers_ratings(shared):
    with zipfile.ZipFile(shared / "datasets" / "german.zip") as archive:
        german = pd.read_csv(archive.open("german/german_credit_data.csv"), index_col=0)
    table = german.drop(columns="Risk")
    scores = HypperSelector(bins=None).fit(table, german["Risk"]).scores_
    expected = 0.0724 + 0.0197 + 0.0182 + 0.0150 + 0.0163 + 0.0043 + 0.0048 + 0.0013
    assert scores[table.columns.get_loc("Purpose")] == pytest.approx(expected, abs=4e-4)


def test_settings_reach_the_graph_with_several_classes():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.integers(3, size=200)
    X[:20, 0] = np.nan
    settings = {"bins": 5, "missing": "ignore", "order_weight": 0.5}
    values = Hypergraph(X, y, **settings).rate_values("R0", 2, True, "probability")
    selector = HypperSelector(k=2, walk="probability", **settings).fit(X, y)
    assert selector.scores_ == pytest.approx(values.groupby("feature").sum().to_numpy())
