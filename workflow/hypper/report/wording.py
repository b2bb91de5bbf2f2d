"""The verdict on a dataset, in plain words."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from hypper.errors import UserError
from hypper.names import CONTROL
from hypper.report.names import classifier_name, recipe_name
from hypper.report.results import Results
from hypper.stats.paired import BETTER, UNCLEAR, WORSE
from hypper.stats.recipe import RECIPE, against_default
from hypper.text import counted

SCENARIOS = {"resampling": "Resampling", "selection": "Feature selection"}
MARKS = {BETTER: "↑", WORSE: "↓"}
TROUBLED = "†"
TROUBLED_KEY = f"{TROUBLED} skipped or constant on some folds."
MARKS_KEY = (
    f"↑ better, ↓ worse than doing nothing ({CONTROL}), after Holm's adjustment. {TROUBLED_KEY}"
)
NAMED_WINNERS = 3
FIRST_WARNINGS = 12


@dataclass(frozen=True)
class Verdict:
    """What a study says of one dataset: a headline, then the paragraphs behind it."""

    headline: str
    paragraphs: list[str]
    has_winner: bool = False


def verdict(results: Results, dataset: str) -> Verdict:
    """Say whether anything beats doing nothing, then which recipe to take."""
    rows = results.summary[results.summary["dataset"] == dataset]
    alpha = results.about["alpha"]
    try:
        recipes = against_default(results.scores[results.scores["dataset"] == dataset], alpha)
    except UserError as error:
        return Verdict(str(error), _problems(rows))
    headline, evidence = _finding(rows, alpha)
    paragraphs = [evidence, _recipe(recipes, rows), *_fewer_repeats(rows), *_problems(rows)]
    return Verdict(headline, paragraphs, bool((rows["verdict"] == BETTER).any()))


def notes(dataset: dict[str, Any], kind: str) -> list[str]:
    """Word what reading a dataset found, each with its column."""
    found = (note for note in dataset["notes"] if note["level"] == kind)
    return [": ".join(filter(None, [note["column"], note["text"]])) for note in found]


def first_warnings(dataset: dict[str, Any]) -> list[str]:
    """The warnings to put beside the verdict, which a wide table's thousands would bury."""
    warnings = notes(dataset, "warning")
    rest = len(warnings) - FIRST_WARNINGS
    more = [f"{rest:,} more, listed in the report under The data."] if rest > 0 else []
    return warnings[:FIRST_WARNINGS] + more


def marks(row: Any) -> str:
    """The signs that follow a method's score: its verdict, and whether it had a problem."""
    return MARKS.get(row.verdict, "") + (TROUBLED if row.problem else "")


def level(alpha: float) -> str:
    """Write a probability as a percentage."""
    return f"{100 * alpha:g}%"


def _finding(rows: pd.DataFrame, alpha: float) -> tuple[str, str]:
    tested = rows[rows["p_holm"].notna()]
    if tested.empty:
        return (
            "No method was compared with doing nothing.",
            f"That takes scores for {CONTROL} and another method on at least two folds.",
        )
    winners = tested[tested["verdict"] == BETTER].sort_values("difference", ascending=False)
    tally = (
        f"{counted(len(tested), 'comparison')} with training on all rows and columns: "
        f"{len(winners)} clearly better, {(tested['verdict'] == WORSE).sum()} clearly worse, "
        f"{(tested['verdict'] == UNCLEAR).sum()} within noise ({level(alpha)} level overall)."
    )
    if winners.empty:
        return "Nothing beats doing nothing.", tally + _few_folds(tested)
    named = winners.head(NAMED_WINNERS).itertuples()
    gains = "; ".join(f"{_name(row)}, {row.difference:+.3f}" for row in named)
    methods = len(winners.drop_duplicates(["scenario", "method"]))
    headline = "One method beats" if methods == 1 else f"{methods} methods beat"
    return f"{headline} doing nothing.", f"{tally} Largest gain in AP: {gains}."


def _few_folds(tested: pd.DataFrame) -> str:
    folds = tested["folds"].max()
    return f" With only {folds} folds, even a large gain may not show." if folds < 8 else ""


def _recipe(recipes: pd.DataFrame, rows: pd.DataFrame) -> str:
    default, *others = recipes.itertuples()
    best = next((row for row in others if row.verdict == BETTER), default)
    text = f"Recipe to use: {_name(best)}."
    if best is not default:
        text += f" It clearly beats the default, {_name(default)} ({_difference(best)})."
    elif tested := [row for row in others if pd.notna(row.p_holm)]:
        rival = max(tested, key=lambda row: row.difference)
        text += (
            " It is the default, and no other clearly beats it. "
            f"The best of the rest is {_name(rival)} ({_difference(rival)})."
        )
    own = (rows[RECIPE] == [getattr(best, key) for key in RECIPE]).all(axis=1)
    problem = rows.loc[own, "problem"].iloc[0]
    return text + (f" Take care: {problem}." if problem else "")


def _difference(row: Any) -> str:
    return f"{row.difference:+.3f} AP, from {row.low_holm:+.3f} to {row.high_holm:+.3f}"


def _fewer_repeats(rows: pd.DataFrame) -> list[str]:
    folds = rows.groupby("classifier")["folds"].max()
    return [
        f"{classifier_name(classifier)} ran on {number} of {folds.max()} folds, "
        "so its means are not comparable with the others'."
        for classifier, number in folds[folds.between(1, folds.max() - 1)].items()
    ]


def _name(row: Any) -> str:
    return recipe_name(row.scenario, row.classifier, row.method)


def _problems(rows: pd.DataFrame) -> list[str]:
    troubled = rows[rows["problem"] != ""].groupby("problem", sort=False)
    return [
        f"{TROUBLED} {problem}: {', '.join(dict.fromkeys(part['method']))} "
        f"(with {', '.join(dict.fromkeys(part['classifier']))})."
        for problem, part in troubled
    ]
