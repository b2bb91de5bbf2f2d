"""What the paper's names and groups are in a study's results."""

from dataclasses import replace

from hypper.names import CONTROL, RANDOM
from hypper.report.results import Results

GERMAN = "german"
SMALL = [GERMAN, "breast_cancer"]
SAMPLERS = [CONTROL, "tomek", "enn", RANDOM, "hypper"]
RIVAL_SELECTORS = ["random", "forest", "logistic"]
SELECTORS = [CONTROL, *RIVAL_SELECTORS, "hypper"]
STAND_INS = {"fars": "fars (for Criteo)"}


def with_stand_ins_labelled(results: Results) -> Results:
    """Rename the datasets that are not the paper's, so that no table passes them off as such."""
    scores = results.scores.replace({"dataset": STAND_INS})
    datasets = {STAND_INS.get(name, name): facts for name, facts in results.datasets.items()}
    return replace(results, scores=scores, datasets=datasets)


def papers_methods(results: Results) -> Results:
    """Leave out the methods that the paper does not have, as they would change its rank tests."""
    return replace(
        results, scores=results.scores[results.scores["family"].isin(SAMPLERS + SELECTORS)]
    )
