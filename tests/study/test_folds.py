import numpy as np
import pytest

from hypper.errors import UserError
from hypper.evaluation.splits import TEST, TRAIN, UNUSED, VALIDATION, shuffled_roles, time_roles


@pytest.mark.parametrize("seed", range(3))
def test_each_row_is_held_out_once_in_stratified_halves(seed):
    labels = np.random.default_rng(seed).choice(3, 203, p=[0.7, 0.2, 0.1])
    roles = shuffled_roles(labels, None, 4, seed)
    assert ((roles != TRAIN).sum(axis=0) == 1).all()
    halves = [np.bincount(labels[fold == half]) for fold in roles for half in (VALIDATION, TEST)]
    assert (np.ptp(halves, axis=0) <= 1).all()
    assert (roles != shuffled_roles(labels, None, 4, seed + 1)).any()


@pytest.mark.parametrize("n_groups", [30, 1500])
def test_a_group_has_one_role_in_a_fold(n_groups):
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(3000) % n_groups)
    for fold in shuffled_roles(rng.random(3000) < 0.2, groups, 3, 0):
        assert len(set(zip(groups, fold, strict=True))) == n_groups
        assert set(fold) == {TRAIN, VALIDATION, TEST}


def test_time_folds_on_paper():
    assert time_roles(np.arange(8)[::-1], 2)[:, ::-1].tolist() == [
        [TRAIN] * 4 + [VALIDATION, TEST, UNUSED, UNUSED],
        [TRAIN] * 6 + [VALIDATION, TEST],
    ]


def test_equal_times_stay_together():
    times = np.random.default_rng(0).integers(40, size=500)
    for fold in time_roles(times, 4):
        train, validation, test = (times[fold == role] for role in (TRAIN, VALIDATION, TEST))
        assert train.max() < validation.min() <= validation.max() < test.min()


def test_time_ordered_folds_run_once(scores_of):
    dataset = {"path": "orders.csv", "target": "returned", "time": "amount"}
    assert set(scores_of(dataset_catalogue={"orders": dataset}, repeats=3)["repeat"]) == {0}


def test_too_few_positives(plan_of, execute, make_orders):
    make_orders().assign(returned=["yes"] * 5 + ["no"] * 395).to_csv("orders.csv", index=False)
    with pytest.raises(UserError, match="'yes' has 5 rows, but 4 folds need 8"):
        execute(plan_of(folds=4), "folds")
