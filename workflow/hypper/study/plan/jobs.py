"""The jobs that Snakemake runs, each a batch of tasks that share a process."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hypper.study.cache.locations import LOGS, WORK
from hypper.study.cache.tasks import Task
from hypper.study.plan import costs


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
    def undone(self) -> list[str]:
        """The outputs that were missing or damaged when first asked for."""
        return [output for output, task in self.tasks.items() if not task.is_done()]

    @property
    def output(self) -> str:
        """The file that the job writes last, which stands for them all in Snakemake's graph.

        Snakemake deletes a job's outputs before it starts, so declaring every file would throw
        away the finished ones.
        """
        return self.undone[-1] if self.undone else next(reversed(self.tasks))

    def log_of(self, output: str) -> str:
        """Where the job's messages go when it runs for this output."""
        if not output.startswith(WORK):
            return f"{LOGS}/{self.rule}/{Path(output).name}.log"
        return f"{LOGS}{output.removeprefix(WORK).removesuffix('.zip')}.log"

    def seconds(self, outputs: list[str] | None = None) -> float:
        """The expected CPU time of some of the tasks, or of them all, with the job's start."""
        chosen = self.tasks if outputs is None else outputs
        start = costs.START_SECONDS.get(self.rule, costs.OTHER_START_SECONDS)
        return start + sum(self.cost_of[output].seconds for output in chosen)


@dataclass(frozen=True)
class Planned:
    """A task's output, the job that writes it, and what stands for it in later digests."""

    output: str
    job: Job
    key: str

    @property
    def task(self) -> Task:
        """The task itself."""
        return self.job.tasks[self.output]
