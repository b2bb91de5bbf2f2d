import numpy as np
import pytest

from hypper.graph.encoding import Classes
from hypper.samplers.strategy import chosen_classes, target_counts

CLASSES = Classes.of(np.repeat(["a", "b", "c"], [100, 40, 10]))


@pytest.mark.parametrize(
    ("strategy", "way", "expected"),
    [
        ("auto", "under", [10, 10, 10]),
        ("auto", "over", [100, 100, 100]),
        ("auto", "both", [50, 50, 50]),
        ("majority", "under", [10, 40, 10]),
        ("minority", "over", [100, 40, 100]),
        (0.15, "under", [67, 40, 10]),
        (0.29, "over", [100, 40, 29]),  # 0.29 * 100 is just under 29
        (0.25, "both", [100, 40, 25]),
        (0.05, "under", [100, 40, 10]),
        (0.05, "over", [100, 40, 10]),
        ({"a": 30, "b": 99}, "under", [30, 40, 10]),
        ({"a": 30, "b": 99}, "over", [100, 99, 10]),
        ({"a": 30, "b": 99}, "both", [30, 99, 10]),
    ],
)
def test_target_counts(strategy, way, expected):
    assert target_counts(strategy, CLASSES, way).tolist() == expected


@pytest.mark.parametrize("strategy", [0, 1.5, np.nan, None, "most", {"z": 1}, {"a": 0}, {"a": 0.5}])
def test_bad_strategies(strategy):
    with pytest.raises(ValueError, match="sampling_strategy"):
        target_counts(strategy, CLASSES, "under")


def test_of_equal_classes_one_is_the_minority_and_one_the_majority():
    classes = Classes.of([0, 1, 0, 1])
    assert chosen_classes("minority", classes).tolist() == [False, True]
    assert chosen_classes("majority", classes).tolist() == [True, False]
