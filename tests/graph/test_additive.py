import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from hypper.graph import backfitting
from hypper.graph.examples import Examples
from hypper.graph.families import Factor, Rows, Variable
from hypper.graph.logistic import probabilities, risks, weigh_terms
from hypper.graph.tokens import token_kind


def examples(table, labels, weights=None, groups=None, times=None):
    labels = np.asarray(labels, dtype=int)
    weights = np.ones(len(labels)) if weights is None else weights
    return Examples(table, labels, labels.max() + 1, weights, groups, times, 0)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_backfitting_solves_ridge_logistic_regression_for_each_fold(monkeypatch, n_classes):
    monkeypatch.setattr(backfitting, "_PENALTY_RANGE", (3, 3))
    rng = np.random.default_rng(0)
    a, b = rng.integers(5, size=(2, 400))
    tags = [",".join(rng.choice(list("uvwxyz"), 3)) for _ in a]
    table = pd.DataFrame({"a": a, "b": b, "tags": tags})
    labels = np.where(rng.random(400) < 0.5, a * b, table["tags"].str.count("u")) % n_classes
    first, second = (Factor(Variable((place,))) for place in (0, 1))
    families = [(first,), (first, second), (Factor(Variable((2,), "tags")),)]
    weights, rows = rng.uniform(0.5, 2, 400), Rows(table)
    fit = backfitting.Backfitting(rows, examples(table, labels, weights), 1.0, 3)
    fit.sweep(families, 150)
    design = sparse.hstack([rows.incidence(family) for family in families]).toarray()
    for held_out in (fit.folds == 0, fit.folds == 3):
        peer = LogisticRegression(C=1 / 3, tol=1e-8, max_iter=1000)
        peer.fit(design[~held_out], labels[~held_out], weights[~held_out])
        ours = probabilities(fit.held_out_scores()[held_out])
        np.testing.assert_allclose(ours, peer.predict_proba(design[held_out]), atol=3e-3)


def test_term_weights_are_logistic_regressions_but_never_turn_against_their_prior():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(3, 2000, 1))
    y = rng.random((2000, 1)) < risks(2 * terms[0] - terms[1] - 0.5 * terms[2] - 1)
    prior, flat = np.array([1.0, 1.0, 0.0]), np.full(3, 1e-6)
    weights, base = weigh_terms(terms, y.astype(float), np.ones(2000), prior, flat, 20)
    peer = LogisticRegression(C=1e6).fit(terms[[0, 2], :, 0].T, y[:, 0])
    assert weights[1] == 0
    np.testing.assert_allclose(
        [*weights[[0, 2]], *base], [*peer.coef_[0], *peer.intercept_], atol=0.01
    )


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_groups_whole_and_times_in_order(seed):
    rng = np.random.default_rng(seed)
    table, labels = pd.DataFrame(index=range(300)), rng.random(300) < 0.2
    units = rng.integers(rng.integers(2, 60), size=300)
    for given in ({"groups": units}, {"groups": units, "times": rng.random(300)}):
        folds = pd.Series(examples(table, labels, **given).folds(5))
        assert folds.groupby(units).nunique().max() == 1 < folds.nunique()
    folds = pd.Series(examples(table, labels, times=units.astype(float)).folds(5))
    assert folds.groupby(units).nunique().max() == 1 < folds.nunique()
    blocks = pd.Series(examples(table, labels, times=units.astype(float)).time_blocks(5))
    assert blocks.groupby(units).first().is_monotonic_increasing


def test_copies_merge_but_the_natural_repeats_of_a_few_valued_table_stay():
    rng = np.random.default_rng(0)
    rows, labels = np.r_[:200, :100], rng.random(200) < 0.3
    rich = pd.DataFrame(rng.normal(size=(200, 3))).iloc[rows].assign(id=list(map(str, range(300))))
    merged, places = examples(rich, labels[rows]).canonical()
    np.testing.assert_array_equal(places[200:], places[:100])
    np.testing.assert_allclose(merged.weights[places[:200]], np.repeat([2, 1], 100) / 1.5)
    few = pd.DataFrame(rng.integers(4, size=(300, 4)))
    assert len(examples(few, few[0] == 0).canonical()[0]) == 300


@pytest.mark.parametrize(("rows", "copies"), [(400, 2), (2000, 2), (400, 7)])
def test_a_table_pasted_in_several_times_is_merged(rows, copies):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({k: rng.integers(k, size=rows) for k in (3, 5, 800)})
    again = np.tile(np.arange(rows), copies)
    places = examples(table.iloc[again], (rng.random(rows) < 0.2)[again]).canonical()[1]
    np.testing.assert_array_equal(places[:rows], places[-rows:])


def test_thinning_keeps_rare_classes_whole_and_each_class_its_weight():
    labels = np.repeat([0, 1, 2], [20_000, 3000, 100])
    rows, weights = examples(pd.DataFrame(index=range(len(labels))), labels).thinned(4100)
    np.testing.assert_allclose(np.bincount(labels[rows]), [2000, 2000, 100], rtol=0.06)
    np.testing.assert_allclose(np.bincount(labels[rows], weights), [20_000, 3000, 100], rtol=0.06)


@pytest.mark.parametrize(
    ("cell", "rows_each", "kind"),
    [
        (lambda k: f"Genre {k % 7}, Genre {k % 5}", 9, "tags"),
        (lambda k: f"['a{k % 7}', 'b{k % 5}']", 1, "tags"),
        (lambda k: f"The parcel came {k} days late, and was open", 1, "text"),
        (lambda k: f"包裹晚了{k}天", 1, "text"),
        (lambda k: f"Head of unit {k}", 50, None),
        (lambda k: f"AB-{k}-2024-X", 1, None),
        (lambda k: f"first.last{k}@example.org", 1, None),
        (lambda k: f"Surname{k}, Name{k}", 1, None),
    ],
)
def test_tags_and_text_are_told_from_categories_and_identifiers(cell, rows_each, kind):
    values = pd.Index([cell(k) for k in range(35)])
    assert token_kind(values, np.full(35, rows_each)) == kind
