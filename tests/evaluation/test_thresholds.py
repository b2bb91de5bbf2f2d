import numpy as np
import pytest

from hypper.errors import UserError
from hypper.evaluation.thresholds import choose_threshold

# Flagging the first 1 to 6 rows gives F1 .5, .4, .67, .57, .5, .67 and precision 1, .5, .67, .5...
TRUTH, RISK = np.array([1, 0, 1, 0, 0, 1, 0]) == 1, np.array([0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1])


@pytest.mark.parametrize(
    ("precision", "miss_cost", "threshold"),
    [(None, None, 0.45), (0.9, None, 0.65), (0.5, None, 0.15), (None, 0.5, 0.65), (None, 3, 0.15)],
)
def test_thresholds_on_paper(precision, miss_cost, threshold):
    chosen = choose_threshold(TRUTH, RISK, precision, miss_cost)
    assert chosen["threshold"] == pytest.approx(threshold)


def test_a_precision_out_of_reach():
    with pytest.raises(UserError, match=r"the best is 0\.600"):
        choose_threshold(~TRUTH, RISK, 0.9, None)
