import numpy as np
import pytest

from hypper.evaluation.gains import list_lengths, round_batch, share_found


def test_ties_count_pro_rata_and_weights_as_rows():
    is_positive, risk = np.array([1, 1, 0, 0]) == 1, np.array([0.9, 0.5, 0.5, 0.1])
    found = share_found(is_positive, risk, np.array([1, 1, 3, 5]), np.array([0.1, 0.3, 0.5]))
    assert found == pytest.approx([0.5, 0.75, 1])


@pytest.mark.parametrize(("rows", "first"), [(4, 1), (130, 10), (4321, 200), (3_000_000, 200)])
def test_the_lists_fit_the_batch(rows, first):
    top, lengths = list_lengths(batch := round_batch(rows))
    assert top == first
    assert top in lengths
    assert max(lengths) < batch <= rows
    assert len(lengths) <= 11
