import numpy as np
import pandas as pd
import pytest

from hypper.selectors.forward.partitions import Feature, Partition


def test_numbers_get_the_resolutions_that_the_rows_can_fill_and_a_bin_for_gaps():
    feature = Feature.of(pd.Series([*range(400), np.nan]))
    assert [partition.size for partition in feature.alone] == [3, 9, 33]
    assert list(np.bincount(feature.alone[0].codes)) == [200, 200, 1]


def test_a_column_of_mostly_zeros_keeps_bins_for_the_rest():
    feature = Feature.of(pd.Series([0] * 9900 + list(range(1, 101))))
    assert feature.alone[1].size == 5


def test_values_seen_once_share_a_cell():
    assert list(Feature.of(pd.Series(list("aabcdd"))).alone[0].codes) == [1, 1, 0, 0, 2, 2]


@pytest.mark.parametrize("size", [3, 200])
def test_intersections_know_their_parents(size):
    a, b = np.random.default_rng(0).integers(size, size=(2, 500), dtype=np.uint8)
    both = Partition(a, size).cross(Partition(b, size))
    np.testing.assert_array_equal([parent[both.codes] for parent in both.parents], [a, b])
