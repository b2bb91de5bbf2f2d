import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.stats import recommend

FLAT = np.array([0.3, 0.4, 0.5, 0.35])
NOISE = np.array([0.001, -0.001, 0.002, -0.002])


def test_a_lead_within_noise_leaves_the_plain_recipe(scores):
    found = recommend(scores({"none": FLAT, "enn": FLAT + 0.02 + 30 * NOISE}))
    assert (found.method, found.ap, found.beats_control) == ("none", FLAT.mean(), False)


def test_of_clear_winners_the_best_on_validation_is_taken(scores):
    test = {"none": FLAT, "enn": FLAT + 0.2 + NOISE, "smote": FLAT + 0.1 - NOISE, "tomek": FLAT}
    found = recommend(scores(test, test | {"smote": FLAT + 0.3, "tomek": FLAT + 0.4}))
    assert (found.method, found.control_ap) == ("smote", FLAT.mean())


@pytest.mark.parametrize(
    ("auto", "saved"), [(FLAT + 0.08 + 30 * NOISE, ("auto", "none")), (FLAT, ("lightgbm", "enn"))]
)
def test_auto_stays_unless_it_is_clearly_beaten(scores, auto, saved):
    others = scores({"none": FLAT - NOISE, "enn": FLAT + 0.1 + NOISE})
    found = recommend(pd.concat([others, scores({"none": auto}, classifier="auto")]))
    assert (found.classifier, found.method) == saved
    assert found.beats_control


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
