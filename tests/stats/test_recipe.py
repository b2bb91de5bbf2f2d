import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.stats import recommend

VALIDATION = {"none": [0.5, 0.5, 0.5], "enn": [0.9, 0.6, 0.1], "smote": [0.1, 0.1, 0.6]}


def test_the_quote_follows_each_folds_choice_not_the_winner(scores):
    test = {"none": [0.1, 0.2, 0.3], "enn": [0.4, 0.5, 0.9], "smote": [0.9, 0.9, 0.3]}
    found = recommend(scores(test, VALIDATION))
    assert (found.scenario, found.classifier, found.method) == ("resampling", "lightgbm", "enn")
    assert found.ap == pytest.approx((0.4 + 0.5 + 0.3) / 3)
    assert found.control_ap == pytest.approx(0.2)
    assert not found.beats_control


@pytest.mark.parametrize("seed", range(5))
def test_test_scores_never_move_the_choice(scores, seed):
    rng = np.random.default_rng(seed)
    test = {name: rng.random() + rng.normal(0, 0.001, 3) for name in VALIDATION}
    assert recommend(scores(test, VALIDATION)).method == "enn"


def test_doing_nothing_wins_ties(scores):
    assert recommend(scores({"enn": [0.5, 0.6], "none": [0.5, 0.6]})).method == "none"


def test_a_method_skipped_on_hard_folds_is_no_candidate(scores):
    found = recommend(scores({"none": [0.8, 0.2], "smote": [0.7, np.nan]}))
    assert (found.method, found.ap) == ("none", 0.5)


def test_what_can_be_saved_comes_first_whatever_its_name(scores):
    other = scores({"none": [0.9, 0.9]}, classifier="knn").assign(savable=False)
    assert recommend(other).classifier == "knn"
    plain = scores({"none": [0.3, 0.3]}, classifier="lightgbm").assign(savable=True)
    deep = scores({"none": [0.4, 0.4]}, classifier="lightgbm_deep").assign(savable=True)
    found = recommend(pd.concat([other, plain, deep]))
    assert (found.classifier, found.ap) == ("lightgbm_deep", 0.4)


def test_a_real_gain_is_seen(scores):
    assert recommend(scores({"none": [0.3, 0.4, 0.5], "enn": [0.5, 0.61, 0.7]})).beats_control


def test_unusable_scores_are_refused(scores):
    with pytest.raises(UserError, match="No method could be scored"):
        recommend(scores({"none": [np.nan]}))
    with pytest.raises(ValueError, match="one dataset"):
        recommend(pd.concat(scores({"none": [1.0]}, dataset=name) for name in "ab"))
