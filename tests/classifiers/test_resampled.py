import pickle

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostClassifier
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import Pipeline
from imblearn.under_sampling import NearMiss, RandomUnderSampler
from lightgbm import LGBMClassifier
from scipy import sparse
from scipy.special import expit
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import hypper
from hypper import ImportanceUnderSampler, ResampledClassifier


class Spy(DummyClassifier):
    def fit(self, X, y, sample_weight=None):
        self.seen_ = X, y, sample_weight
        return super().fit(X, y, sample_weight)


class DropsClassOne:
    def fit_resample(self, X, y):
        return X[y != 1], y[y != 1]


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4))
    return X, (rng.random(rows) < expit(X[:, 0] + X[:, 1] / 2 - 2.6)).astype(int)


def booster():
    return LGBMClassifier(n_estimators=30, learning_rate=0.3, n_jobs=1, verbose=-1)


@parametrize_with_checks(
    [
        ResampledClassifier(LogisticRegression(), ImportanceUnderSampler()),
        ResampledClassifier(DecisionTreeClassifier(), RandomOverSampler(), 2, calibration="odds"),
    ],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "a sampler draws rows, not weight"
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("wrap", "find"),
    [
        (lambda spy: spy, lambda model: model),
        (lambda spy: make_pipeline(StandardScaler(), make_pipeline(spy)), lambda m: m[-1][-1]),
        (lambda spy: GridSearchCV(spy, {}, cv=2), lambda model: model.best_estimator_),
    ],
)
def test_the_samplers_weights_reach_the_estimator(wrap, find):
    X, y = table(600)
    sampler = ImportanceUnderSampler(random_state=3)
    model = ResampledClassifier(wrap(Spy()), sampler, calibration="odds").fit(X, y)
    assert not hasattr(sampler, "sample_weight_")
    _, labels, weights = find(model.estimators_[0]).seen_
    np.testing.assert_array_equal(labels, sampler.fit_resample(X, y)[1])
    np.testing.assert_array_equal(weights, sampler.sample_weight_)


def test_weights_reach_a_pipeline_under_metadata_routing():
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(Spy().set_fit_request(sample_weight=True))
        model = ResampledClassifier(pipeline, hypper.ClassWeighter()).fit(*table(300))
    assert len(set(model.estimators_[0][-1].seen_[2])) == 2


@pytest.mark.parametrize("sampler", [RandomOverSampler(), hypper.MixedRandomOverSampler()])
def test_copies_arrive_as_weights(sampler):
    X, y = table(300)
    rows, labels, weights = ResampledClassifier(Spy(), sampler).fit(X, y).estimators_[0].seen_
    np.testing.assert_array_equal(rows, X)
    np.testing.assert_array_equal(np.bincount(labels, weights), [(y == 0).sum()] * 2)


def test_smoothed_copies_stay_rows():
    X, y = table(300)
    model = ResampledClassifier(Spy(), RandomOverSampler(shrinkage=1)).fit(X, y)
    rows, _, weights = model.estimators_[0].seen_
    assert len(rows) == 2 * (y == 0).sum()
    assert weights is None


def test_an_estimator_without_weights_gets_rows_in_proportion():
    X, y = table(2000)
    model = ResampledClassifier(KNeighborsClassifier(), ImportanceUnderSampler(random_state=0))
    neighbours = model.fit(X, y).estimators_[0]
    # Unweighted, the hard rows that the sampler favours would put this mean near 0.4.
    assert neighbours._fit_X[neighbours._y == 0, 0].mean() == pytest.approx(
        X[y == 0, 0].mean(), abs=0.15
    )


@pytest.mark.parametrize(
    ("estimator", "sampler"),
    [
        (booster(), ImportanceUnderSampler()),
        (booster(), RandomUnderSampler()),
        (booster(), hypper.HypperUnderSampler()),
        (booster(), hypper.MixedENN()),
        (booster(), hypper.MixedRandomOverSampler()),
        (booster(), SMOTE()),
        (LogisticRegression(), NearMiss()),
        (LinearSVC(), hypper.MixedSMOTEENN()),
    ],
)
def test_mean_risk_on_new_rows_is_the_rate(estimator, sampler):
    X, y = table(3000)
    model = ResampledClassifier(estimator, sampler, random_state=0).fit(X, y)
    assert model.predict_proba(table(10_000, 1)[0])[:, 1].mean() == pytest.approx(y.mean(), rel=0.1)


@pytest.mark.parametrize(("calibration", "risk"), [("odds", 0.1), (None, 0.5), ("held_out", 0.1)])
def test_a_model_that_knows_only_the_class_shares(calibration, risk):
    X, y = np.zeros((200, 1)), np.repeat(["no", "yes"], [180, 20])
    model = ResampledClassifier(Spy(), RandomUnderSampler(), calibration=calibration).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[1 - risk, risk]], atol=1e-4)


@pytest.mark.parametrize(
    "sampler",
    [ImportanceUnderSampler(random_state=0), Pipeline([("a", RandomUnderSampler(random_state=0))])],
)
def test_bags_differ_and_follow_the_samplers_seed(sampler):
    X, y = table(500)
    model = ResampledClassifier(Spy(), sampler, n_bags=3)
    first, second = ([m.seen_[0].sum() for m in model.fit(X, y).estimators_] for _ in range(2))
    assert first == second
    assert len(set(first)) == 3


def test_counts_per_class_fit_the_smaller_calibration_folds():
    X, y = table(500)
    sampler = RandomUnderSampler(sampling_strategy={0: 100, 1: y.sum()})
    model = ResampledClassifier(Spy(), sampler).fit(X, y)
    assert np.bincount(model.estimators_[0].seen_[1]).tolist() == [100, y.sum()]


def test_a_class_that_the_sampler_removes_keeps_its_column():
    X, y = table(300)[0], np.repeat([0, 1, 2], [200, 20, 80])
    model = ResampledClassifier(Spy(), DropsClassOne(), calibration="odds").fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[200 / 280, 0, 80 / 280]])


def test_mixed_table_with_three_named_classes_and_a_tiny_one():
    rng = np.random.default_rng(0)
    y = pd.Series(np.repeat(["b", "c", "a"], [300, 60, 1]), index=rng.permutation(361))
    X = pd.DataFrame({"kind": y.where(rng.random(361) < 0.8).astype("category"), "x": 1.0})
    model = ResampledClassifier(booster(), hypper.ClassWeighter(), n_bags=2).fit(X, y)
    model = pickle.loads(pickle.dumps(model))
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert (model.predict(X) == y).mean() > 0.9


@pytest.mark.parametrize("bad", [{"n_bags": 0}, {"calibration": "yes"}, {"sampler": "random"}])
def test_bad_settings_are_named(bad):
    model = ResampledClassifier(Spy(), RandomUnderSampler()).set_params(**bad)
    with pytest.raises(ValueError, match=next(iter(bad))):
        model.fit(*table(100))


def test_catboost_with_named_categories():
    y = np.repeat([0, 1], [160, 40])
    X = pd.DataFrame({"kind": np.array(["a", "b"])[y]})
    estimator = CatBoostClassifier(
        5, cat_features=["kind"], thread_count=1, verbose=0, allow_writing_files=False
    )
    model = ResampledClassifier(estimator, ImportanceUnderSampler(), random_state=0).fit(X, y)
    assert not estimator.is_fitted()
    assert model.score(X, y) == 1


def test_a_class_too_small_to_calibrate_is_explained():
    X, y = table(100)[0], np.repeat([0, 1], [94, 6])
    with pytest.raises(ValueError, match="calibration='odds'"):
        ResampledClassifier(Spy(), SMOTE()).fit(X, y)
    assert len(ResampledClassifier(Spy(), SMOTE(), calibration="odds").fit(X, y).estimators_) == 1


@pytest.mark.parametrize(
    "awkward",
    [
        lambda X: X,
        lambda X: X.assign(shop=X["shop"].astype("category"), kg=pd.cut(X["kg"], 4)),
        lambda X: X.assign(shop=X["shop"] == "web").rename(columns={"kg": "kg, net"}),
    ],
)
def test_lightgbms_own_class_takes_a_frame_as_read(awkward):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"shop": rng.choice(["web", "mall", "kiosk"], 900), "kg": rng.random(900)})
    y, X = X["shop"] == "web", awkward(X)
    model = ResampledClassifier(booster(), ImportanceUnderSampler(), random_state=0).fit(X, y)
    assert model.score(X, y) == model.score(X[y], y[y]) == 1


def test_weights_survive_a_pipeline_of_samplers():
    X, y = table(600)
    first, second = ImportanceUnderSampler(random_state=3), RandomUnderSampler(random_state=0)
    second.set_params(sampling_strategy={0: 20})
    pipeline = Pipeline([("a", first), ("skip", "passthrough"), ("b", second)])
    rows, _, weights = ResampledClassifier(Spy(), pipeline).fit(X, y).estimators_[0].seen_
    second.fit_resample(*first.fit_resample(X, y))
    places = first.sample_indices_[second.sample_indices_]
    np.testing.assert_array_equal(rows, X[np.sort(places)])
    expected = first.sample_weight_[second.sample_indices_][np.argsort(places)]
    np.testing.assert_array_equal(weights, expected)
    with pytest.raises(ValueError, match="`encoder`"):
        ResampledClassifier(Spy(), Pipeline([("a", StandardScaler()), ("b", second)])).fit(X, y)


@pytest.mark.parametrize("calibration", ["odds", "rate", "held_out"])
@pytest.mark.parametrize("sampler", [RandomUnderSampler(random_state=0), SMOTE(random_state=0)])
def test_probabilities_follow_the_weighted_rate(sampler, calibration):
    X, y = table(200)[0], np.repeat([0, 1], [180, 20])
    model = ResampledClassifier(Spy(), sampler, calibration=calibration)
    model.fit(X, y, sample_weight=np.where(y, 3, 1))
    assert model.predict_proba(X[:1])[0, 1] == pytest.approx(60 / 240, abs=1e-3)


def test_weights_multiply_and_groups_and_times_follow_their_rows():
    class Timed(Spy):
        def fit(self, X, y, sample_weight=None, groups=None, times=None):
            self.known_ = groups, times
            return super().fit(X, y, sample_weight)

    X, y = table(600)
    own, sampler = np.arange(1.0, 601), ImportanceUnderSampler(random_state=3)
    model = ResampledClassifier(Timed(), sampler).fit(X, y, own, groups=own // 9, times=-own)
    fitted, rows = model.estimators_[0], sampler.fit(X, y).sample_indices_
    np.testing.assert_allclose(fitted.seen_[2], own[rows] * sampler.sample_weight_)
    np.testing.assert_array_equal(fitted.known_, [own[rows] // 9, -own[rows]])


def test_a_sparse_matrix_stays_sparse():
    X, y = table(300)
    X = sparse.csr_array(X.clip(0))
    rows, labels, weights = ResampledClassifier(Spy(), SMOTE()).fit(X, y).estimators_[0].seen_
    assert (rows[:300] != X).nnz == 0
    np.testing.assert_array_equal(np.bincount(labels, weights), [(y == 0).sum()] * 2)


def test_the_encoder_works_out_of_fold_before_the_sampler():
    """An identifier that was encoded in sample would tell every training label."""
    X, y = pd.DataFrame({"id": [f"n{i}" for i in range(600)]}), table(600)[1]
    model = ResampledClassifier(Spy(), RandomUnderSampler(), encoder=TargetEncoder()).fit(X, y)
    rows, labels, _ = model.estimators_[0].seen_
    assert len(labels) == 2 * y.sum()
    np.testing.assert_allclose(rows, y.mean(), atol=0.01)
    assert model.predict_proba(X)[:, 1] == pytest.approx(y.mean(), abs=0.01)
