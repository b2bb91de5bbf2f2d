import re

import numpy as np
import pytest
from scipy import stats

from hypper.errors import UserError
from hypper.evaluation.thresholds import (
    _lower_bound,
    at_threshold,
    best_threshold,
    cross_validated_flags,
    threshold_for_precision,
)

# Flagging the first 1 to 6 rows gives F1 .5, .4, .67, .57, .5, .67 and precision 1, .5, .67, .5...
TRUTH, RISK = np.array([1, 0, 1, 0, 0, 1, 0]) == 1, np.array([0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1])


def draw(seed, rows=600, power=6, most=0.6):
    """Rows whose chance of being positive is a power of a uniform score."""
    rng = np.random.default_rng(seed)
    score = rng.random(rows)
    return rng.random(rows) < most * score**power, score, np.ones(rows), np.arange(rows)


def true_precision(cut, power=6, most=0.6):
    return most * (1 - cut ** (power + 1)) / (power + 1) / (1 - cut)


@pytest.mark.parametrize(("miss_cost", "threshold"), [(None, 0.45), (0.5, 0.65), (3, 0.15)])
def test_thresholds_on_paper(miss_cost, threshold):
    assert best_threshold(TRUTH, RISK, miss_cost) == pytest.approx(threshold)


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_independent_rows_get_clopper_and_pearsons_bound(hits):
    exact = stats.binomtest(hits, 20, alternative="greater").proportion_ci(0.99).low
    bound = _lower_bound(np.arange(20) < hits, np.ones(20), np.arange(20), 0.01)
    assert bound == pytest.approx(exact)
    # Ten rows of each customer say no more than one.
    units = np.repeat(np.arange(20), 10)
    assert _lower_bound(units < hits, np.ones(200), units, 0.01) == pytest.approx(exact)


@pytest.mark.parametrize(("aim", "least_granted"), [(0.2, 0.8), (0.35, 0.05), (0.65, 0)])
def test_a_granted_precision_holds(aim, least_granted):
    cuts = []
    for seed in range(200):
        is_positive, score, *rest = draw(seed)
        try:
            cuts.append(threshold_for_precision(is_positive, score, aim, *rest)[0])
        except UserError:
            continue
    assert len(cuts) >= 200 * least_granted
    assert (true_precision(np.array(cuts)) < aim).sum() <= 10


def test_a_refusal_names_a_precision_that_is_granted():
    is_positive, score, *rest = draw(0)
    with pytest.raises(UserError, match="cannot show") as refusal:
        threshold_for_precision(is_positive, score, 0.8, *rest)
    most = float(re.search(r"support is (0\.\d+)", str(refusal.value))[1])
    assert most <= threshold_for_precision(is_positive, score, most, *rest)[1] < most + 0.01


def test_cross_validation_takes_the_flattery_out_of_the_best_f1():
    gaps = []
    for seed in range(150):
        is_positive, score, weights, units = draw(seed, rows=200)
        cut = best_threshold(is_positive, score)
        crossed = cross_validated_flags(is_positive, score, None, weights, units)
        quoted = [at_threshold(is_positive, f, weights)[0] for f in (score >= cut, crossed)]
        gaps.append(np.subtract(quoted, true_precision(cut)))
    seen, crossed = np.mean(gaps, axis=0)
    assert seen > 0.04
    assert crossed < 0.01
