"""scikit-learn's and imbalanced-learn's own checks, and their tools, on every public estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import Pipeline
from imblearn.utils import estimator_checks as imblearn_checks
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks as sklearn_checks

import hypper

NEVER_READS = {
    "check_dtype_object": "it does not read the cells here, so a dict in one is no error"
}
NOT_COPIES = {
    f"check_sample_weight_equivalence_on_{kind}_data": "rows are drawn and counted, not weight"
    for kind in ("dense", "sparse")
}
# The checks that an estimator fails, and why.
EXCEPTIONS = {
    "CatBoostClassifier": NOT_COPIES,
    "LightGBMClassifier": NOT_COPIES,
    "ResampledClassifier": NOT_COPIES,
    "ClassWeighter": NEVER_READS,
    "ImportanceUnderSampler": NEVER_READS,
    "MixedRandomOverSampler": NEVER_READS,
    "MixedRandomUnderSampler": NEVER_READS,
}


def build(name):
    kind = getattr(hypper, name)
    if name == "ResampledClassifier":
        return kind(hypper.HypperClassifier(), hypper.MixedRandomUnderSampler(random_state=0))
    made = kind({"iterations": 20}) if name == "CatBoostClassifier" else kind()
    return made.set_params(random_state=0) if "random_state" in made.get_params() else made


def is_estimator(thing):
    return isinstance(thing, type) and issubclass(thing, BaseEstimator)


ESTIMATORS = [build(name) for name in hypper.__all__ if is_estimator(getattr(hypper, name))]
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)


def exceptions(estimator):
    return EXCEPTIONS.get(type(estimator).__name__, {})


# An exception may also pass, since the rows that some checks draw differ between releases.
@sklearn_checks.parametrize_with_checks(ESTIMATORS, expected_failed_checks=exceptions)
def test_scikit_learn(estimator, check):
    check(estimator)


# imbalanced-learn's own decorator hands pytest a generator, which pytest has deprecated.
@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        case
        for estimator in ESTIMATORS
        for case in imblearn_checks.estimator_checks_generator(
            estimator, expected_failed_checks=exceptions(estimator), mark="xfail"
        )
    ],
    ids=lambda part: getattr(part, "func", type(part)).__name__,
)
def test_imbalanced_learn(estimator, check):
    check(estimator)


@every_estimator
def test_feature_names(estimator):
    checks = [sklearn_checks.check_dataframe_column_names_consistency]
    if hasattr(estimator, "transform"):
        checks += [
            sklearn_checks.check_transformer_get_feature_names_out_pandas,
            sklearn_checks.check_set_output_transform,
        ]
    for check in checks:
        check(type(estimator).__name__, estimator)


@every_estimator
def test_grid_search_over_a_pipeline_on_a_mixed_table(estimator):
    rng = np.random.default_rng(0)
    y = rng.random(240) < 0.25
    X = pd.DataFrame(
        {
            "shop": np.where(y ^ (rng.random(240) < 0.05), "web", "kiosk"),
            "amount": pd.Series(rng.normal(size=240)).mask(rng.random(240) < 0.1),
        }
    )
    first = clone(estimator)
    if hasattr(first, "transform"):
        first.set_output(transform="pandas")
    steps = [] if is_classifier(first) else [("prepare", first)]
    pipeline = Pipeline([*steps, ("model", hypper.HypperClassifier() if steps else first)])
    # Any parameter will do to show that settings reach the estimator through the pipeline.
    name, value = next(iter(estimator.get_params(deep=False).items()))
    grid = {f"{pipeline.steps[0][0]}__{name}": [value]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.8
    restored = pickle.loads(pickle.dumps(search))
    np.testing.assert_array_equal(restored.predict_proba(X), search.predict_proba(X))
