import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from hypper.evaluation.tuning import Tuner, precision_in_halves, random_halves
from hypper.precision import average_precision

LABELS = (np.arange(300) % 5 == 0).astype(int)


def model(rng, skill):
    risk = 1 / (1 + np.exp(-(skill * LABELS + rng.normal(size=len(LABELS))).round(1)))
    return np.column_stack([1 - risk, risk])


def net_score(models):
    tuning = Tuner(LABELS)
    for place, proba in enumerate(models):
        tuning.offer(place, proba)
    return average_precision(LABELS, models[tuning.best]) - tuning.bias


def test_halves_match_scikit_learn():
    proba, halves = model(np.random.default_rng(0), 1), random_halves(LABELS)
    expected = [average_precision_score(LABELS[half], proba[half, 1]) for half in halves]
    assert precision_in_halves(LABELS, proba, halves) == pytest.approx(expected)
    assert set(halves @ LABELS) == {30}


def test_the_best_of_equal_settings_is_scored_as_an_average_one():
    rng = np.random.default_rng(0)
    grids = [[model(rng, 1) for _ in range(40)] for _ in range(10)]
    raw = np.array([[average_precision(LABELS, proba) for proba in grid] for grid in grids])
    assert raw.max(axis=1).mean() > raw.mean() + 0.1
    assert np.mean(list(map(net_score, grids))) == pytest.approx(raw.mean(), abs=0.02)


def test_a_real_lead_is_kept():
    rng = np.random.default_rng(0)
    best = model(rng, 2.5)
    net = net_score([best, *(model(rng, 1) for _ in range(20))])
    assert net == pytest.approx(average_precision(LABELS, best), abs=0.02)
