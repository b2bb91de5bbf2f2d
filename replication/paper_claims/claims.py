"""The paper's eight claims, and our own questions, each as differences to weigh."""

import json
from collections.abc import Callable
from functools import cached_property

import pandas as pd

from hypper.names import CONTROL, RANDOM
from hypper.report.friedman import EVERY_METHOD, FriedmanCase, friedman_cases
from hypper.report.results import Results
from hypper.report.sheets import MISSING
from paper_claims import paper
from paper_claims.evidence import (
    FAILS,
    HOLDS,
    NOT_RUN,
    PAIRING,
    UNCLEAR,
    Claim,
    Finding,
    Judge,
)
from paper_claims.leads import Leads, on
from paper_claims.paper import GERMAN, RIVAL_SELECTORS, SMALL

SMALL_ALPHAS = (0, 5)
FEWEST_FEATURES = 0.15


class Replication:
    """A study, asked what the paper asked of its own.

    Parameters
    ----------
    results : Results
    cuts : DataFrame
        What the `conductance` stage wrote, with a column `dataset`.
    """

    def __init__(self, results: Results, cuts: pd.DataFrame) -> None:
        self.results, self.cuts, scores = results, cuts, results.scores
        self.judge = Judge((scores["n_test"] / scores["n_train"]).mean(), results.about["alpha"])
        self.sampling, self.selection = Leads(scores, "resampling"), Leads(scores, "selection")

    def claims(self) -> list[Claim]:
        """Judge the claims, in their order."""
        return [
            self._beats_random_and_enn(),
            self._best_by_size_of_data(),
            self._catboost_leads(),
            self._what_tuning_picks(),
            self._selection_leads(),
            self._forest_leads(),
            self._friedman_rejects(),
            self._conductance_falls(),
        ]

    def own_methods(self) -> list[Finding]:
        """Set our sampler and selector against the paper's methods."""
        return self._on_average(
            _pairs(self.sampling.at_equal_size, ["importance"], ["hypper", RANDOM]),
            _pairs(self.selection.at_equal_size, ["forward"], ["hypper", "forest", "logistic"]),
        )

    def readings(self) -> list[Finding]:
        """Set the other walk, and bins, against what the authors ran."""
        others = ["hypper_probability", "hypper_binned"]
        return self._on_average(
            _pairs(self.sampling.at_equal_size, others, ["hypper"]),
            _pairs(self.selection.at_equal_size, others, ["hypper"]),
        )

    @cached_property
    def rank_tests(self) -> list[FriedmanCase]:
        """The rank tests behind the paper's diagrams, on its methods alone."""
        results = paper.papers_methods(self.results)
        return [
            case
            for dataset in sorted(results.datasets)
            for case in friedman_cases(results, dataset)
            if case.has_diagram and (case.scenario, case.field) != ("selection", EVERY_METHOD)
        ]

    @cached_property
    def picks(self) -> pd.DataFrame:
        """The α and the rating that tuning chose, where the classifier tried the whole grid."""
        config, rows = self.results.about["config"], self.sampling.of("hypper")
        entries = config["classifier_catalogue"].items()
        scouted = [name for name, e in entries if config["shortlist"] and "shortlist_with" in e]
        rows = rows[~rows["classifier"].isin(scouted)].set_index(PAIRING)
        settings = pd.DataFrame(list(map(json.loads, rows["setting"])), rows.index)
        return settings.reindex(columns=["alpha", "rating"]).dropna()

    def _on_average(
        self, sampling: dict[str, pd.Series], selection: dict[str, pd.Series]
    ) -> list[Finding]:
        named = {f"Undersampling: {name}": lead for name, lead in sampling.items()}
        named |= {f"Selection: {name}": lead for name, lead in selection.items()}
        return [self.judge.on_average(name, {name: lead}) for name, lead in named.items()]

    def _beats_random_and_enn(self) -> Claim:
        random = _pairs(self.sampling.at_equal_size, ["hypper"], [RANDOM])
        enn = _pairs(self.sampling.at_best_size, ["hypper"], ["enn"])
        control = _pairs(self.sampling.at_equal_size, ["hypper"], ["random_best"])
        return Claim(
            "Hypper beats random undersampling at equal size, and ENN, on every dataset",
            [
                self.judge.everywhere("Over random", random),
                self.judge.everywhere("Over ENN", enn),
            ],
            [self.judge.everywhere("Control, over the best of as many random draws", control)],
        )

    def _best_by_size_of_data(self) -> Claim:
        large = _pairs(self.sampling.at_best_size, [CONTROL, "tomek"], ["enn", RANDOM, "hypper"])
        german = _pairs(self.sampling.at_best_size, ["hypper"], [CONTROL, "tomek", "enn", RANDOM])
        return Claim(
            "No resampling and Tomek are best on the large sets; Hypper is best on German",
            [
                self.judge.everywhere("Large sets", on(large, SMALL, inside=False)),
                self.judge.everywhere("German", on(german, [GERMAN], inside=True)),
            ],
        )

    def _catboost_leads(self) -> Claim:
        def part(scenario: str, leads: Leads, families: list[str]) -> Finding:
            lead = {
                f"{scenario}: {family}": leads.between_classifiers("catboost", "lightgbm", family)
                for family in families
            }
            return self.judge.everywhere(scenario, lead)

        return Claim(
            "CatBoost beats LightGBM throughout",
            [
                part("Undersampling", self.sampling, paper.SAMPLERS),
                part("Selection", self.selection, paper.SELECTORS),
            ],
        )

    def _what_tuning_picks(self) -> Claim:
        # Each share of picks is set against its share of the paper's grid.
        small_alpha = self.picks["alpha"].isin(SMALL_ALPHAS).groupby(PAIRING).mean() - 1 / 2
        r2 = (self.picks["rating"] == "R2").groupby(PAIRING).mean() - 1 / 3
        parts = [
            ("German", "α ≤ 5", small_alpha),
            ("German", "R2", r2),
            ("Large sets", "α ≥ 40", -small_alpha),
            ("Large sets", "R0 or R1", -r2),
        ]
        return Claim(
            "Tuning picks small α and R2 on German, and larger α with R0 or R1 on the large sets",
            [
                self.judge.on_average(
                    f"{where}, {what}", on({what: excess}, SMALL, inside=where == "German")
                )
                for where, what, excess in parts
            ],
        )

    def _selection_leads(self) -> Claim:
        def lead(sizes: list[float] | None = None) -> pd.Series:
            each = (self.selection.at_equal_size("hypper", name, sizes) for name in RIVAL_SELECTORS)
            return pd.concat(each, axis=1).mean(axis=1, skipna=False)

        others = [beta for beta in self.results.about["config"]["betas"] if beta != FEWEST_FEATURES]
        growth = {"lead at β = .15 − at other β": lead([FEWEST_FEATURES]) - lead(others)}
        overall = {"lead over the three rivals": lead()}
        return Claim(
            "Hypper selection leads, most at β = .15 and on the small sets",
            [
                *(
                    self.judge.on_average(
                        f"Over {rival}", _pairs(self.selection.at_equal_size, ["hypper"], [rival])
                    )
                    for rival in RIVAL_SELECTORS
                ),
                self.judge.on_average("More at β = .15", growth),
                self.judge.more_on("More on the small sets", overall, SMALL),
            ],
        )

    def _forest_leads(self) -> Claim:
        lead = _pairs(self.selection.at_equal_size, ["forest"], ["logistic"])
        text = "Random-forest importance beats logistic coefficients"
        return Claim(text, [self.judge.on_average("Over logistic", lead)])

    def _friedman_rejects(self) -> Claim:
        text = f"Friedman's test rejects at {self.results.about['diagram_alpha']:g} in every case"
        tests = [case.test for case in self.rank_tests]
        if not tests:
            return Claim(text, [Finding("Cases", NOT_RUN)])
        config = self.results.about["config"]
        blocks = config["folds"] * config["repeats"]
        kept = [test for test in tests if not test.significant]
        # A test of fewer folds than the protocol's may just lack the power.
        verdict = FAILS if any(test.n_blocks >= blocks for test in kept) else UNCLEAR
        figure = f"{len(tests) - len(kept)} of {len(tests)}"
        if p_values := [test.p_value for test in tests if test.n_blocks >= blocks]:
            figure += (
                f"; with all {blocks} folds, p from {min(p_values):.2g} to {max(p_values):.2g}"
            )
        return Claim(text, [Finding("Cases that reject", verdict if kept else HOLDS, figure)])

    def _conductance_falls(self) -> Claim:
        cuts = self.cuts.assign(classifier=MISSING).set_index(PAIRING)
        families = cuts["rating"].astype("str").str[:2]
        parts = [
            self.judge.everywhere(
                family,
                {
                    name: rows["random"] - rows["conductance"]
                    for name, rows in part.groupby("rating")
                },
            )
            for family, part in cuts.groupby(families.to_numpy())
        ]
        text = "Undersampling at α = 0 lowers the cut's conductance, with each rating"
        return Claim(text, parts or [Finding("Ratings", NOT_RUN)])


def _pairs(
    lead: Callable[[str, str], pd.Series], firsts: list[str], seconds: list[str]
) -> dict[str, pd.Series]:
    """Name and work out the lead of each of some families over each of some others."""
    return {f"{first} − {second}": lead(first, second) for first in firsts for second in seconds}
