"""Made-up studies in which the paper is right about everything, or wrong about everything."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from hypper.report.results import Results
from hypper.study.config.schema import load_config
from paper_claims.claims import Replication
from paper_claims.evidence import FAILS, HOLDS, NOT_RUN, UNCLEAR
from paper_claims.leads import Leads
from paper_claims.page import render
from paper_claims.paper import with_stand_ins_labelled

SIZES = {"resampling": [0, 0.5], "selection": [0.15, 0.5]}
FAMILIES = {
    "resampling": ["none", "tomek", "enn", "random_under", "hypper"],
    "selection": ["none", "random", "forest", "logistic", "hypper"],
}
FOLDS = list(product(range(2), range(4)))


def papers_effect(scenario, dataset, family, size):
    small = dataset == "german"
    if family == "hypper" and scenario == "selection":
        return 0.04 + 0.03 * small + 0.03 * (size == 0.15)
    if scenario == "selection":
        return 0.02 * (family == "forest")
    return {"hypper": 0.1 if small else 0.03, "none": 0.06, "tomek": 0.06}.get(family, 0)


def score_rows(sign, rng):
    for scenario, dataset, classifier in product(SIZES, ["german", "hr"], ["lightgbm", "catboost"]):
        cautious = (dataset == "german") == (sign > 0)
        setting = {"alpha": 5, "rating": "R2"} if cautious else {"alpha": 40, "rating": "R0"}
        for family, (repeat, fold) in product(FAMILIES[scenario], FOLDS):
            for size in [np.nan] if family in ("none", "tomek", "enn") else SIZES[scenario]:
                effect = papers_effect(scenario, dataset, family, size)
                ap = 0.5 + sign * (effect + 0.02 * (classifier == "catboost"))
                yield {
                    **{"scenario": scenario, "dataset": dataset, "classifier": classifier},
                    "method": f"{family}_{size:g}" if size > 0 else family,
                    **{"family": family, "size": size, "repeat": repeat, "fold": fold},
                    **{key: ap + rng.normal(0, 0.002) for key in ("ap", "validation_ap")},
                    **{"setting": json.dumps(setting), "n_train": 750, "n_test": 125},
                    **{"rows_kept": 1, "features_kept": 1, "search_seconds": 60, "problem": ""},
                }


def simulate(sign, keep="ap > 0"):
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(score_rows(sign, rng)).query(keep)
    facts = {"rows": 9, "classes": {"a": 6, "b": 3}, "columns": {"x": "category"}}
    facts |= {"positive": "b", "missing_share": 0.0, "split": "stratified"}
    about = {"alpha": 0.05, "diagram_alpha": 0.1, "metrics": ["ap"], "versions": {}}
    about["config"] = load_config({"betas": SIZES["selection"], "folds": 4, "repeats": 2}).used()
    results = Results(scores, pd.DataFrame(), dict.fromkeys(["german", "hr"], facts), about)
    cuts = pd.DataFrame(FOLDS, columns=["repeat", "fold"]).assign(
        dataset="hr", rating="R2, k = 1", random=0.4, whole=0.4
    )
    return Replication(results, cuts.assign(conductance=rng.normal(0.4 - 0.1 * sign, 0.002, 8)))


def verdicts(claim):
    return {part.verdict for part in claim.parts}


def test_a_study_that_bears_the_paper_out():
    assert [verdicts(claim) for claim in simulate(1).claims()] == [{HOLDS}] * 8


def test_a_study_that_turns_the_paper_round():
    # The methods still differ, which is all that Friedman's test says.
    expected = [{FAILS}] * 6 + [{HOLDS}, {FAILS}]
    assert [verdicts(claim) for claim in simulate(-1).claims()] == expected


def test_a_study_of_noise_upholds_no_comparison():
    claims = simulate(0).claims()
    assert [claims[number - 1].verdict for number in (1, 2, 3, 5, 6, 8)] == [UNCLEAR] * 6
    assert claims[6].verdict == FAILS


def test_friedmans_test_on_fewer_folds_than_the_protocols_refutes_nothing():
    claim = simulate(0, "repeat == 0").claims()[6]
    assert claim.verdict == UNCLEAR
    assert "with all" not in claim.parts[0].figure


def test_figures_are_the_effects_put_in():
    claims = simulate(1).claims()
    assert claims[0].parts[0].figure.startswith("+0.065")  # (0.1 + 0.03) / 2
    assert claims[2].parts[0].figure.startswith("+0.020")
    assert [part.figure[:6] for part in claims[3].parts] == ["+0.500", "+0.667", "+0.500", "+0.333"]


def test_a_shortlisted_classifier_has_no_say_on_what_tuning_picks():
    assert set(simulate(1).picks.index.get_level_values("classifier")) == {"lightgbm"}


def test_the_best_size_is_chosen_on_validation_and_scored_on_test():
    rows = [("hypper", 0, 0.9, 0.1), ("hypper", 0.5, 0.6, 0.2), ("enn", np.nan, 0.5, 0.9)]
    scores = pd.DataFrame(rows, columns=["family", "size", "ap", "validation_ap"])
    scores = scores.assign(scenario="resampling", classifier="c", dataset="d", repeat=0, fold=0)
    assert Leads(scores, "resampling").at_best_size("hypper", "enn").item() == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("keep", "not_run"),
    [
        ("scenario == 'selection'", [1, 2, 4]),
        ("scenario == 'resampling' and classifier == 'lightgbm'", [3, 5, 6]),
        ("method == 'none'", [1, 2, 4, 5, 6, 7]),
    ],
)
def test_a_part_of_the_study_gives_a_page_that_says_what_is_missing(keep, not_run):
    page = render(simulate(1, keep), None, [])
    rows = [line.split(" | ") for line in page.splitlines() if f"**{NOT_RUN}**" in line]
    assert [int(row[0][2:]) for row in rows] == not_run


def with_hr_as_fars(study):
    results = study.results
    names = [name.replace("hr", "fars") for name in results.scores["dataset"].unique()]
    renamed = replace(
        results,
        scores=results.scores.replace({"dataset": {"hr": "fars"}}),
        datasets=dict.fromkeys(names, results.datasets["hr"]),
        about=results.about | {"config": results.about["config"] | {"datasets": names}},
    )
    return Replication(with_stand_ins_labelled(renamed), study.cuts)


def test_a_stand_in_is_named_as_one():
    page = render(with_hr_as_fars(simulate(1, "ap > 0")), None, [])
    assert "**`fars` stands in for Criteo**" in page
    assert "fars (for Criteo)" in page
