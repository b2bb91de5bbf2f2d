import numpy as np
import pytest

from hypper.stats import summarise


def test_problems_are_spelt_out_beside_the_means(scores):
    table = scores({"enn": [0.1, 0.5], "none": [0.4, 0.6], "smote": [np.nan, 0.7]})
    table.loc[0, "problem"] = "constant"
    summary = summarise(table)
    assert summary["method"].tolist() == ["none", "enn", "smote"]
    assert summary["ap"].tolist() == pytest.approx([0.5, 0.3, 0.7])
    assert summary["folds"].tolist() == [2, 2, 1]
    assert summary["problem"].tolist() == ["", "constant (1 of 2 folds)", "skipped (1 of 2 folds)"]
