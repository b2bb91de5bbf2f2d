from dataclasses import replace

import numpy as np
import pytest

from hypper.report.wording import first_warnings, verdict


def judge(study, test_gain, validation_gain):
    results = study(resampling={"none": ("none", np.nan, 0), "enn": ("enn", np.nan, 0)})
    enn = results.scores["method"] == "enn"
    results.scores.loc[enn, ["ap", "validation_ap"]] += [test_gain, validation_gain]
    return verdict(results, "a")


@pytest.mark.parametrize(
    ("test_gain", "validation_gain", "headline", "recipe"),
    [
        (0.1, 0.1, "One method beats", "by Edited neighbours. It clearly beats the default"),
        (0.005, 0.1, "Nothing beats", "use: LightGBM. It is the default"),
        (-0.1, 0.1, "Nothing beats", "use: LightGBM. It is the default"),
    ],
)
def test_the_recipe_agrees_with_the_headline(study, test_gain, validation_gain, headline, recipe):
    found = judge(study, test_gain, validation_gain)
    assert found.headline.startswith(headline)
    assert recipe in found.paragraphs[1]


def test_without_a_control_no_verdict_is_claimed(study):
    found = verdict(study(resampling={"enn": ("enn", np.nan, 0)}), "a")
    assert found.headline == "No method was compared with doing nothing."


def test_a_constant_recipe_is_flagged(study):
    results = study()
    results.scores["problem"] = "predicted a constant"
    assert "Take care: predicted a constant (8 of 8 folds)" in verdict(results, "a").paragraphs[1]


def test_warnings_name_their_column_and_do_not_bury_the_verdict():
    notes = [{"level": "warning", "column": f"c{i}", "text": "Left out."} for i in range(500)]
    shown = first_warnings({"notes": [{"level": "info", "column": None, "text": "Read."}, *notes]})
    assert (shown[0], len(shown)) == ("c0: Left out.", 13)
    assert shown[-1].startswith("488 more")


def test_a_classifier_with_fewer_repeats_is_named(study):
    results = study(classifiers=["lightgbm", "catboost"])
    scores = results.scores.query("classifier == 'lightgbm' or repeat == 0")
    paragraphs = verdict(replace(results, scores=scores), "a").paragraphs
    assert "LightGBM" in paragraphs[1]
    assert paragraphs[-1].startswith("CatBoost ran on 4 of 8 folds")
