import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from hypper import ImportanceUnderSampler
from hypper.graph.encoding import encode_table
from hypper.samplers.base import Training
from hypper.samplers.importance import pilot as importance_pilot
from hypper.samplers.importance.cells import Cells
from hypper.samplers.importance.design import balanced_sample, inclusion_probabilities
from hypper.samplers.importance.pilot import Pilot


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({name: rng.choice(list("abcd"), rows) for name in "pqrs"})
    X["x"] = np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows))
    # The signal is an interaction, which no feature shows alone.
    return X, (rng.random(rows) < expit(3.0 * (X.p == X.q) - 3.5)).to_numpy(dtype=int)


def test_inclusion_probabilities_on_paper():
    # 100 is capped first; that lifts 10 over the cap too, and the rest share one row.
    chances = inclusion_probabilities(np.array([1, 100, 2, 10, 1.0]), 3)
    np.testing.assert_allclose(chances, [0.25, 1, 0.5, 1, 0.25])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_difficulty_agrees_with_lightgbms_own_prediction(n_classes, monkeypatch):
    monkeypatch.setattr(importance_pilot, "_CHUNK_CELLS", 10_000)
    X, y = table(900)
    training = Training.of(X, y + (n_classes - 2) * (X.r == "a"))
    books, codes = encode_table(X, importance_pilot._BINS)
    proba = importance_pilot._fit(training, books, codes).predict(np.column_stack(codes))
    proba = proba if n_classes > 2 else np.column_stack([1 - proba, proba])
    own = proba[np.arange(900), training.classes.codes]
    np.testing.assert_allclose(Pilot.of(training).difficulty, 1 - own, atol=1e-6)


def test_rows_are_drawn_as_often_as_their_probabilities_say():
    rng, draws = np.random.default_rng(0), 600
    cells = Cells(Pilot.of(Training.of(*table(24))), np.arange(24), 9)
    chances = inclusion_probabilities(rng.exponential(size=24) ** 2 + 0.05, 9)
    masks = np.array([balanced_sample(cells, chances, rng) for _ in range(draws)])
    assert (chances == 1).any()
    assert (masks.sum(axis=1) == 9).all()
    errors = np.abs(masks.mean(axis=0) - chances)
    assert (errors <= 3.5 * np.sqrt(chances * (1 - chances) / draws)).all()


def test_intersections_keep_their_share_better_than_at_random():
    (X, y), rng = table(4000), np.random.default_rng(1)
    cells = Cells(Pilot.of(Training.of(X, y)), np.arange(4000), 1000)
    # The sort is undone, so the halving alone has to do this.
    cells.rows = np.arange(4000)
    kept = pd.Series(balanced_sample(cells, np.full(4000, 0.25), rng))
    surplus = (kept - 0.25).groupby([X.r, X.s]).sum()
    variance_at_random = 4000 / 16 * 0.25 * 0.75
    assert (surplus**2).mean() < variance_at_random / 4


def test_rows_of_a_rare_value_are_kept_together_as_often_as_at_random():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"name": rng.permutation(np.arange(4000) // 2).astype(str)})
    cells = Cells(Pilot.of(Training.of(X, np.arange(4000) % 2)), np.arange(4000), 2000)
    kept = cells.rows[balanced_sample(cells, np.full(4000, 0.5), rng)]
    assert X.name[kept].duplicated().sum() == pytest.approx(2000 / 4, rel=0.15)


def test_weights_undo_the_preference_for_hard_rows():
    X, y = table(8000)
    training, hard = Training.of(X, y), (X.p == X.q).to_numpy()
    plain, weighted = [], []
    for seed in range(15):
        draw = ImportanceUnderSampler(random_state=seed).draw(training)
        majority = y[draw.rows] == 0
        plain.append(hard[draw.rows][majority].mean())
        weighted.append(np.average(hard[draw.rows][majority], weights=draw.weights[majority]))
    assert np.mean(plain) > 1.5 * hard[y == 0].mean()
    assert np.mean(weighted) == pytest.approx(hard[y == 0].mean(), rel=0.02)


def test_the_sample_and_its_attributes_agree():
    X, y = table(1000)
    sampler = ImportanceUnderSampler(random_state=0)
    sample, labels = sampler.fit_resample(X, y)
    rows, chances = sampler.sample_indices_, sampler.inclusion_probabilities_
    pd.testing.assert_frame_equal(sample, X.iloc[rows])
    assert len(set(rows)) == len(rows)
    assert np.bincount(labels).tolist() == [y.sum()] * 2
    np.testing.assert_allclose(np.bincount(labels, sampler.sample_weight_), y.sum())
    np.testing.assert_allclose(np.bincount(y, chances), y.sum())
    assert np.ptp((sampler.sample_weight_ * chances[rows])[labels == 0]) < 1e-12
    assert chances.min() >= 0.1 * y.sum() / (y == 0).sum()


@pytest.mark.parametrize(
    ("counts", "strategy", "kept"),
    [
        ([300, 90, 20], "auto", [20, 20, 20]),
        ([300, 90, 20], {0: 299, 1: 1}, [299, 1, 20]),
        ([300, 30], 0.25, [120, 30]),
        ([50, 1], "auto", [1, 1]),
        ([2, 1, 1], "auto", [1, 1, 1]),
        ([10, 10], "auto", [10, 10]),
    ],
)
def test_class_sizes(counts, strategy, kept):
    y = np.repeat(np.arange(len(counts)), counts)
    sampler = ImportanceUnderSampler(sampling_strategy=strategy, random_state=0)
    _, labels = sampler.fit_resample(table(len(y))[0], y)
    assert np.bincount(labels).tolist() == kept
    np.testing.assert_allclose(np.bincount(labels, sampler.sample_weight_), kept)


def test_each_class_favours_its_own_hard_rows():
    x = np.random.default_rng(0).normal(np.repeat([-2, 2, 0], [1500, 1500, 200]))
    y = np.repeat([0, 1, 2], [1500, 1500, 200])
    sample, labels = ImportanceUnderSampler(random_state=0).fit_resample(x[:, None], y)
    assert sample[labels == 0].mean() > -1.6
    assert sample[labels == 1].mean() < 1.6


@pytest.mark.parametrize(
    "column",
    [
        [1] * 200,
        [None] * 200,
        [f"id{row}" for row in range(200)],
        [True] * 20 + [False] * 180,
        [np.inf, -np.inf, 0.5, np.nan] * 50,
        pd.date_range("2020-01-01", periods=200),
    ],
    ids=["constant", "missing", "id", "separating", "infinite", "dates"],
)
def test_awkward_columns(column):
    sampler = ImportanceUnderSampler(random_state=0)
    _, labels = sampler.fit_resample(pd.DataFrame({"a b": column}), np.repeat([1, 0], [20, 180]))
    assert np.bincount(labels).tolist() == [20, 20]
    assert np.isfinite(sampler.sample_weight_).all()


def test_sizes_and_bags_share_one_pilot_without_changing_their_draws(monkeypatch):
    X, y = table(800)
    alone = ImportanceUnderSampler(random_state=1).fit(X, y).sample_indices_
    training = Training.of(X, y)
    other = ImportanceUnderSampler(random_state=0).draw(training).rows
    monkeypatch.delattr(Pilot, "of")
    ImportanceUnderSampler(sampling_strategy=0.5).draw(training)
    np.testing.assert_array_equal(ImportanceUnderSampler(random_state=1).draw(training).rows, alone)
    assert set(other) != set(alone)
