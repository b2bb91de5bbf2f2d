import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from hypper.selectors.information import (
    JMISelector,
    MRMRSelector,
    MutualInformationSelector,
    information,
)


def related_columns(seed):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(600, 3))
    table = pd.DataFrame(np.digitize(hidden @ rng.normal(size=(3, 6)), [-0.3, 0.3]).astype(str))
    return table, np.digitize(hidden.sum(axis=1), [0, 2])


def mrmr(table, y, j, chosen):
    redundancy = np.mean([mutual_info_score(table[j], table[s]) for s in chosen])
    return mutual_info_score(table[j], y) - redundancy


def jmi(table, y, j, chosen):
    return np.mean([mutual_info_score(table[j] + table[s], y) for s in chosen])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("kind", "criterion"), [(MRMRSelector, mrmr), (JMISelector, jmi)])
def test_order_follows_the_published_criterion(kind, criterion, seed):
    table, y = related_columns(seed)
    chosen = [max(table, key=lambda j: mutual_info_score(table[j], y))]
    while rest := [j for j in table if j not in chosen]:
        chosen.append(max(rest, key=lambda j: criterion(table, y, j, chosen)))
    assert list(np.argsort(kind().fit(table, y).ranking_)) == chosen


def test_scores_match_scikit_learn_and_an_identifier_scores_nothing():
    table, y = related_columns(0)
    expected = [mutual_info_score(table[j], y) for j in table]
    table[6] = np.arange(len(y)).astype(str)
    assert MutualInformationSelector().fit(table, y).scores_ == pytest.approx([*expected, 0])


def test_more_pairs_than_rows():
    a, b = np.random.default_rng(0).integers(200, size=(2, 500), dtype=np.uint8)
    assert information(a, b) == pytest.approx(mutual_info_score(a, b))
