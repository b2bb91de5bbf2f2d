from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hypper.evaluation.splits import TEST, TRAIN, VALIDATION
from hypper.study.cache import store
from hypper.study.config.schema import load_config

CATALOGUES = load_config({})


def spoil(table_path, rows):
    """Give some rows wild numbers, new categories and the other label."""
    table = store.load(table_path)
    features, labels = table["features"], table["labels"].copy()
    for name, column in features.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            features[name] = column.cat.set_categories(["a new", *column.cat.categories[::-1]])
            features.loc[rows, name] = "a new"
        else:
            features.loc[rows, name] = 10_000
    labels[rows] = 1 - labels[rows]
    store.save(table_path, table | {"labels": labels})


def plain(tree):
    if isinstance(tree, dict):
        return {key: plain(value) for key, value in tree.items() if "seconds" not in key}
    if isinstance(tree, list):
        return list(map(plain, tree))
    if isinstance(tree, pd.DataFrame):
        return tree.to_csv()
    return tree.tolist() if isinstance(tree, np.ndarray) else tree


def before_and_after(plan, execute, rules, spoilt):
    """What fold 0's tasks write, then again once some of its rows are spoilt."""

    def written():
        paths = [path for rule in rules for path in execute(plan, rule) if "fold0" in path]
        return {path: plain(store.load(path)) for path in paths}

    before = written()
    (table,), (folds,) = execute(plan, "preprocess"), execute(plan, "folds")
    spoil(table, spoilt(store.load(folds)[0]))
    for path in before:
        Path(path).unlink()
    return before, written()


@pytest.mark.filterwarnings("ignore::UserWarning:imblearn")
def test_no_sampler_or_selector_sees_held_out_rows(plan_of, execute):
    samplers = [name for name in CATALOGUES.sampler_catalogue if "jaccard" not in name]
    plan = plan_of(samplers=samplers, selectors=list(CATALOGUES.selector_catalogue))
    before, after = before_and_after(plan, execute, ["resample", "select"], lambda r: r != TRAIN)
    assert len(before) > 20
    assert after == before


def test_the_check_would_notice_a_changed_training_row(plan_of, execute):
    plan = plan_of(samplers=["hypper"])
    before, after = before_and_after(plan, execute, ["resample"], lambda r: r == TRAIN)
    assert after != before


def test_no_fit_or_choice_of_setting_sees_test_rows(plan_of, execute):
    classifiers = ["lightgbm", "catboost", "knn", "naive_bayes", "hypper"]
    plan = plan_of(samplers=["hypper", "smote"], classifiers=classifiers, both_halves=False)
    before, after = before_and_after(plan, execute, ["train"], lambda roles: roles == TEST)
    for path in before:
        assert before[path].pop("test") != after[path].pop("test")
        del before[path]["problem"], after[path]["problem"]  # The spoilt rows are all alike.
    assert after == before


@pytest.mark.parametrize(("role", "place"), [(VALIDATION, 1), (TEST, 0)])
def test_each_half_is_predicted_at_a_setting_that_its_labels_did_not_pick(
    plan_of, execute, role, place
):
    def predictions():
        paths = [path for path in execute(plan, "train") if "fold0" in path]
        found = [store.load(path) for path in paths]
        for path in paths:
            Path(path).unlink()
        crossed = [o["validation"] if o["crossed"] is None else o["crossed"] for o in found]
        halves = plain([[o["test"] for o in found], crossed])
        return halves[place], halves[1 - place], [o["tried"][place] for o in found]

    plan = plan_of(samplers=["hypper"], classifiers=["lightgbm", "catboost"], shortlist=1)
    before = predictions()
    (path,), (folds,) = execute(plan, "preprocess"), execute(plan, "folds")
    table = store.load(path)
    store.save(path, table | {"labels": table["labels"] ^ (store.load(folds)[0] == role)})
    after = predictions()
    assert (after[0], after[2]) == (before[0], before[2])
    assert after[1] != before[1]
