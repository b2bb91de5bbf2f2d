import numpy as np
import pytest
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from sklearn.preprocessing import scale

from hypper import MixedSMOTE, MixedSMOTEENN, MixedSMOTEENNTomek, MixedSMOTETomek

ENN = EditedNearestNeighbours(kind_sel="mode")
STEPS = {
    MixedSMOTETomek: [TomekLinks()],
    MixedSMOTEENN: [ENN],
    MixedSMOTEENNTomek: [ENN, TomekLinks()],
}


@pytest.mark.parametrize("kind", STEPS)
@pytest.mark.parametrize(("clean", "labels"), [("auto", [0]), ("all", [0, 1])])
def test_a_hybrid_is_smote_then_imbalanced_learns_cleaning(numeric, kind, clean, labels):
    data = numeric(3)
    X, y = MixedSMOTE(random_state=0).fit_resample(*data)
    for step in STEPS[kind]:
        step.set_params(sampling_strategy=labels).fit_resample(scale(X), y)
        rows = np.sort(step.sample_indices_)
        assert len(rows) < len(y)
        X, y = X[rows], y[rows]
    new_X, new_y = kind(clean=clean, random_state=0).fit_resample(*data)
    np.testing.assert_array_equal(new_X, X)
    np.testing.assert_array_equal(new_y, y)


@pytest.mark.parametrize("kind", STEPS)
@pytest.mark.parametrize("clean", ["auto", "all"])
def test_no_class_is_lost_when_all_rows_are_alike(kind, clean):
    assert set(kind(clean=clean).fit_resample([["a"]] * 12, [0] * 9 + [1] * 3)[1]) == {0, 1}
