import numpy as np
import pytest
from scipy.special import expit, softmax

from hypper.classifiers.calibration import Calibration, holdouts


def two_columns(risk):
    return np.column_stack([1 - risk, risk])


def test_recovers_a_known_distortion():
    rng = np.random.default_rng(0)
    logits = rng.normal([0, -1, -3], 1, (40_000, 3))
    codes = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    distorted = softmax(2 * logits + [0, 1, 3], axis=1)
    calibration = Calibration.fit(codes, distorted)
    fixed = calibration.apply(distorted)
    assert calibration.slope == pytest.approx(0.5, abs=0.02)
    assert np.abs(fixed - softmax(logits, axis=1)).mean() < 0.005
    np.testing.assert_allclose(fixed.mean(axis=0), np.bincount(codes) / len(codes), rtol=1e-3)


def test_ranking_survives_held_out_rows_that_contradict_it():
    risk = expit(np.linspace(-3, 3, 200))
    fixed = Calibration.fit((risk < 0.2).astype(int), two_columns(risk)).apply(two_columns(risk))
    assert (np.diff(fixed[:, 1]) > 0).all()


def test_certain_but_wrong_predictions_get_their_observed_rates():
    proba = two_columns(np.repeat([0.0, 1.0], 1000))
    codes = np.repeat([0, 1, 0, 1], [950, 50, 600, 400])
    fixed = Calibration.fit(codes, proba).apply(proba)
    np.testing.assert_allclose(fixed[[0, -1], 1], [0.05, 0.4], atol=0.005)


@pytest.mark.parametrize(("rare", "folds"), [(2, 5), (100, 5), (700, 2), (1500, 1)])
def test_holdouts_are_stratified_and_few_on_large_tables(rare, folds):
    codes = np.repeat([0, 1], [5000, rare])
    splits = list(holdouts(codes))
    assert len(splits) == folds
    assert np.bincount(np.concatenate([held for _, held in splits])).max() == 1
    for train, held in splits:
        assert sorted([*train, *held]) == list(range(len(codes)))
        assert abs(codes[held].sum() - rare / 5) < 1


def test_the_only_row_of_a_class_is_in_every_fit():
    assert all(20 in train for train, _ in holdouts(np.repeat([0, 1], [20, 1])))
