"""The tasks that the replication adds to a study's plan."""

from pathlib import Path

from hypper.files import file_digest
from hypper.names import RANDOM
from hypper.study.plan.costs import Cost
from hypper.study.plan.jobs import Planned
from hypper.study.plan.planner import Plan

HERE = Path(__file__).parent


def add_claims(plan: Plan) -> Planned:
    """Plan the page, and the conductance of each dataset's samples at equal classes."""
    inputs: dict[str, Planned | str] = {"results": plan.tables}
    for dataset in plan.datasets:
        inputs[f"table/{dataset.name}"] = dataset.table
        samples = {
            f"{method}/{repeat}/{fold}": planned
            for (scenario, method, repeat, fold), planned in dataset.prepared.items()
            if scenario == "resampling" and method in ("hypper", RANDOM)
        }
        if samples:
            inputs[f"cuts/{dataset.name}"] = plan.add(
                "conductance",
                dataset.name,
                {},
                {**dataset.all_folds(), **samples},
                script=HERE.parent / "conductance.py",
                shape=dataset.shape,
                cost=Cost(2e-7 * dataset.shape.cells * len(samples)),
            )
    templates = {"templates": [file_digest(file) for file in sorted(HERE.glob("templates/*.md"))]}
    script = HERE.parent / "claims.py"
    return plan.add("claims", "study", templates, inputs, script=script, folder=True)
