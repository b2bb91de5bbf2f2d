"""The jobs that Snakemake runs, each a batch of tasks that share a process."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hypper.study.cache.locations import LOGS, WORK
from hypper.study.cache.tasks import Task
from hypper.study.plan import costs
from hypper.study.plan.fingerprint import digest

# A job of these rules writes a file for each task, and then a receipt that lists them.
BATCHED = ("folds", "resample", "select", "train")


@dataclass(eq=False)
class Job:
    """The tasks of one rule under one name, such as a dataset, method, classifier and repeat."""

    rule: str
    name: str
    shape: costs.Shape
    tasks: dict[str, Task] = field(default_factory=dict)
    cost_of: dict[str, costs.Cost] = field(default_factory=dict)
    needs: dict["Job", None] = field(default_factory=dict)

    @cached_property
    def output(self) -> str:
        """The file that Snakemake waits for."""
        if self.rule in BATCHED:
            return f"{WORK}/{self.rule}/{self.name}-{digest(sorted(self.tasks))}.done"
        (only,) = self.tasks
        return only

    @property
    def wildcard(self) -> str:
        """The name with the output's digest. A download keeps its plain name."""
        if self.rule == "download":
            return self.name
        return f"{self.name}-{self.output.rpartition('-')[2].partition('.')[0]}"

    @property
    def log(self) -> str:
        """Where the job's messages go."""
        return f"{LOGS}/{self.rule}/{self.wildcard}.log"

    @cached_property
    def undone(self) -> list[str]:
        """The outputs that were missing when first asked for."""
        return [output for output in self.tasks if not Path(output).exists()]

    @property
    def start_seconds(self) -> float:
        """The expected cost of starting the job."""
        return costs.START_SECONDS.get(self.rule, costs.OTHER_START_SECONDS)

    def seconds(self, outputs: list[str] | None = None) -> float:
        """The expected CPU time of some of the tasks, or of them all."""
        chosen = self.tasks if outputs is None else outputs
        return self.start_seconds + sum(self.cost_of[output].seconds for output in chosen)
