import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hypper
from hypper.samplers.base import Training

NAMES = [
    "ClassWeighter",
    "HypperUnderSampler",
    "MixedENN",
    "MixedRandomOverSampler",
    "MixedRandomUnderSampler",
    "MixedSMOTE",
    "MixedSMOTEENN",
    "MixedSMOTEENNTomek",
    "MixedSMOTETomek",
    "MixedTomekLinks",
    "SCUT",
]


@pytest.fixture(params=NAMES)
def sampler(request):
    made = getattr(hypper, request.param)()
    return made.set_params(random_state=0) if "random_state" in made.get_params() else made


def test_every_dtype_survives_and_the_input_is_untouched(sampler, mixed):
    X, y = mixed
    before = X.copy()
    new_X, new_y = sampler.fit_resample(X, y)
    pd.testing.assert_frame_equal(X, before)
    pd.testing.assert_series_equal(new_X.dtypes, X.dtypes)
    assert new_y.name == "label"
    assert new_y.index.equals(new_X.index)
    assert new_y.value_counts().to_dict() == sampler.sampling_strategy_
    taken = sampler.sample_indices_
    pd.testing.assert_frame_equal(
        new_X[: len(taken)].reset_index(drop=True), X.iloc[taken].reset_index(drop=True)
    )
    assert new_y.iloc[: len(taken)].tolist() == y.iloc[taken].tolist()


def test_draw_gives_what_fit_records(sampler, mixed):
    drawn = sampler.draw(Training.of(*mixed))
    assert not hasattr(sampler, "sample_indices_")
    assert drawn.rows.tolist() == sampler.fit(*mixed).sample_indices_.tolist()


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"a": [1] * 8, "b": ["x"] * 8}),
        pd.DataFrame({"id": list("abcdefgh")}),
        pd.DataFrame([[n, "ab"[n % 2]] for n in range(8)], columns=[0, 1]),
        pd.DataFrame({"odd": [1, "1", None, 2.5, "b", 1, True, "b"]}),
        pd.DataFrame({"vast": np.arange(8) * 1e300, "slight": np.arange(8) * 1e-300}),
    ],
)
@pytest.mark.parametrize("y", [[0] * 7 + [1], [0] * 6 + [1] * 2, [0, 1] * 4])
def test_degenerate_tables_keep_both_classes(sampler, X, y):
    new_X, new_y = sampler.fit_resample(X, y)
    assert set(new_y) == {0, 1}
    assert len(new_X) == len(new_y)


@pytest.mark.parametrize("name", ["gaps", "only_categories", "five_positives", "duplicates_sorted"])
def test_awkward_files(sampler, shared, name):
    X = pd.read_csv(shared / "inputs" / f"{name}.csv").dropna(subset="returned")
    y = X.pop("returned")
    new_X, new_y = sampler.fit_resample(X, y)
    assert new_X.dtypes.equals(X.dtypes)
    assert set(new_y) == set(y)


def test_index_labels_are_kept_unless_rows_are_added(mixed):
    under = hypper.MixedRandomUnderSampler()
    assert under.fit_resample(*mixed)[0].index.equals(mixed[0].index[under.sample_indices_])
    for over in (hypper.MixedRandomOverSampler(), hypper.MixedSMOTE()):
        assert over.fit_resample(*mixed)[0].index.equals(pd.RangeIndex(450))


def test_a_list_of_mixed_rows_comes_back_as_one():
    rows = [["ab"[n % 2], 10 * n, n / 7] for n in range(10)]
    new_X, new_y = hypper.MixedSMOTE().fit_resample(rows, ["no"] * 7 + ["yes"] * 3)
    assert new_X[:10] == rows
    assert {tuple(map(type, row)) for row in new_X} == {(str, int, float)}
    assert new_y[10:] == ["yes"] * 4


@pytest.mark.parametrize("kind", [sparse.csc_matrix, sparse.coo_array, sparse.csr_array])
def test_sparse_input_keeps_its_format(kind, numeric):
    X, y = numeric(3)
    smote = hypper.MixedSMOTE(random_state=0)
    new_X, _ = smote.fit_resample(kind(X), y)
    assert type(new_X) is kind
    np.testing.assert_array_equal(new_X.toarray(), smote.fit_resample(X, y)[0])


def test_shared_work_is_built_once(mixed):
    training = Training.of(*mixed)
    assert training.shared("key", list) is training.shared("key", list)
    assert training.shared("key", list) is not training.shared("other", list)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (hypper.HypperUnderSampler(alpha=-1), "alpha"),
        (hypper.HypperUnderSampler(rating="R3"), "rating"),
        (hypper.HypperUnderSampler(rating=[1, 2]), "each of 240 rows"),
        (hypper.MixedENN(n_neighbors=0), "n_neighbors"),
        (hypper.MixedENN(metric="jaccard"), "'tiny' is numeric"),
        (hypper.MixedTomekLinks(metric="vdm"), "unknown metric"),
        (hypper.MixedTomekLinks(sampling_strategy=0.5), "sampling_strategy"),
        (hypper.MixedSMOTE(k_neighbors=0), "k_neighbors"),
        (hypper.MixedSMOTE(metric="cosine"), "unknown metric"),
        (hypper.SCUT(n_clusters=0), "n_clusters"),
    ],
)
def test_bad_settings_are_named(sampler, message, mixed):
    with pytest.raises(ValueError, match=message):
        sampler.fit_resample(*mixed)
