import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, log_loss

from hypper.graph.encoding import Classes
from hypper.selectors.forward.additive import AdditiveModel, expected_gain
from hypper.selectors.forward.partitions import Partition

ROWS = np.arange(900)
FOLDS = ROWS % 3


def fitted(n_classes):
    rng = np.random.default_rng(0)
    cells = rng.integers(6, size=len(ROWS))
    y = np.where(rng.random(len(ROWS)) < 0.6, cells // 2 % n_classes, 0)
    return y, AdditiveModel.start(Classes.of(y), FOLDS).fit(Partition(cells, 6))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_held_out_scores_match_scikit_learn(n_classes):
    y, model = fitted(n_classes)
    truth = y[:, None] == ([1] if n_classes == 2 else [0, 1, 2])
    pairs = list(zip(truth.T, expit(model.log_odds[ROWS, FOLDS].astype(float)).T, strict=True))
    assert model.loss == pytest.approx(sum(log_loss(*p, normalize=False) for p in pairs), rel=1e-5)
    precision = np.mean([average_precision_score(*p) for p in pairs])
    assert model.scaled_precision == pytest.approx(truth.sum() * precision)


def test_a_row_does_not_learn_its_own_label():
    # Cells that lie within one fold give the labels away, but only to the other folds' models.
    y = (ROWS % 10 == 0).astype(int)
    start = AdditiveModel.start(Classes.of(y), FOLDS)
    model = start.fit(Partition(2 * FOLDS + y, 6))
    assert model is not start
    assert model.loss == start.loss


def test_expected_gain_is_near_brute_force_leave_one_out():
    rng = np.random.default_rng(1)
    cells = rng.integers(20, size=20_000)
    y = rng.random(len(cells)) < expit(0.3 * rng.normal(size=20))[cells]
    gradient, hessian = np.bincount(cells, y - 0.5), np.bincount(cells) / 4
    gain, shrinkage = expected_gain(gradient, hessian)
    left_out = (gradient[cells] - (y - 0.5)) / (hessian[cells] - 0.25 + shrinkage)
    exact = len(y) * (np.log(2) - log_loss(y, expit(left_out)))
    assert gain + np.log(20) == pytest.approx(exact, rel=0.02)
