import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.evaluation.splits import (
    TEST,
    TRAIN,
    UNUSED,
    VALIDATION,
    careful_roles,
    join_groups,
    shuffled_roles,
    time_roles,
)
from hypper.study.cache import store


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


@pytest.mark.parametrize("n_groups", [None, 150])
@pytest.mark.parametrize("n_times", [2, 3, 5, 300])
@pytest.mark.parametrize("n_rare", [24, 300])
def test_careful_folds_hold_out_later_rows_of_unseen_groups(n_groups, n_times, n_rare):
    rng = np.random.default_rng(n_times)
    codes, times = (rng.permutation(1500) < n_rare).astype(int), rng.integers(n_times, size=1500)
    groups = n_groups and rng.integers(n_groups, size=1500)
    roles = careful_roles(codes, groups, times, 4, 0)
    assert len(np.unique(roles, axis=0)) == 4
    assert n_rare < 300 or np.isin(roles, [VALIDATION, TEST]).sum(axis=0).max() == 1
    for fold in roles:
        train, *halves = (fold == role for role in (TRAIN, VALIDATION, TEST))
        assert all(times[train].max() < times[half].min() for half in halves)
        assert all(codes[half].sum() >= 2 for half in halves)
        if n_groups:
            assert pd.Series(fold)[fold != UNUSED].groupby(groups[fold != UNUSED]).std().max() == 0


def test_careful_folds_are_the_plain_ones_until_a_half_would_have_one_positive():
    codes = (np.arange(200) < 16).astype(int)
    assert (careful_roles(codes, None, None, 4, 7) == shuffled_roles(codes, None, 4, 7)).all()
    roles = careful_roles(codes[7:], None, None, 4, 7)
    assert min(codes[7:][fold == role].sum() for fold in roles for role in (VALIDATION, TEST)) == 2


def test_joined_groups_on_paper():
    joined = join_groups(np.array([0, 0, 1, 2, -1, -1]), None, np.array([-1, 5, 5, 1, -1, -1]))
    assert joined.tolist() == [0, 0, 0, 1, 2, 3]


@pytest.fixture
def roles_of(plan_of, execute):
    def roles(table, **entry):
        table.to_csv("orders.csv", index=False)
        dataset = {"path": "orders.csv", "target": "returned"} | entry
        plan = plan_of(dataset_catalogue={"orders": dataset}, folds=4)
        return store.load(execute(plan, "folds")[0])

    return roles


@pytest.mark.parametrize("entry", [{}, {"time": "year"}])
def test_two_years_order_the_folds(roles_of, make_orders, entry):
    years = np.tile([2022, 2023], 200)
    assert ((roles_of(make_orders().assign(year=years), **entry) == TRAIN) == (years == 2022)).all()


@pytest.mark.parametrize("entry", [{"auto_time": False}, {"screen": False}])
def test_a_year_can_be_ignored(roles_of, make_orders, entry):
    plain = roles_of(make_orders(), screen=False)
    assert (roles_of(make_orders().assign(year=np.tile([2022, 2023], 200)), **entry) == plain).all()


def test_a_named_time_keeps_its_folds(roles_of, make_orders):
    orders = make_orders(800).assign(day=range(800), customer_id=np.arange(800) % 50)
    assert (roles_of(orders, time="day") == time_roles(np.arange(800), 4)).all()


def test_copies_and_customers_stay_in_one_fold(roles_of, make_orders):
    orders = make_orders().assign(customer_id=np.arange(400) % 50, kg=np.arange(400) / 7)
    orders.loc[:99, "customer_id"] = None
    roles = roles_of(pd.concat([orders, orders[:200]]).assign(row=[f"R{i}" for i in range(600)]))
    assert (roles[:, :200] == roles[:, 400:]).all()
    assert (roles[:, 100:150] == roles[:, 350:400]).all()


def test_a_choice_that_the_rows_do_not_allow_is_given_up(roles_of, make_orders):
    customers = np.arange(400) % 40
    orders = make_orders().assign(customer_id=customers, returned=customers < 2)
    assert roles_of(orders).shape == (4, 400)
