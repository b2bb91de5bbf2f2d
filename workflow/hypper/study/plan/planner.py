"""From a config to tasks, each with an output path that digests all that decides it."""

from collections.abc import Iterable
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hypper.errors import UserError
from hypper.names import BOOSTERS
from hypper.study.cache.locations import RESULTS, SCRIPTS, WORK
from hypper.study.cache.staleness import config_digests
from hypper.study.cache.tasks import Task
from hypper.study.config.schema import Config
from hypper.study.config.variants import schedule
from hypper.study.plan.costs import Cost, Shape
from hypper.study.plan.dataset import DatasetPlan
from hypper.study.plan.fingerprint import code_digest, digest, script_digest, version
from hypper.study.plan.jobs import Job, Planned

# Each rule's script. Its source and all that it imports are part of the rule's digests.
STAGES = {
    rule: SCRIPTS / f"{'select_features' if rule == 'select' else rule}.py"
    for rule in (
        *("preprocess", "folds", "resample", "select", "train", "score", "describe"),
        *("fit", "refit", "aggregate", "plot", "report", "draw"),
    )
}
_WRITE_FOLDERS = ("fit", "refit", "aggregate", "plot", "report", "draw")
_LIBRARIES = ("hypper-pipeline", "numpy", "pandas", "scikit-learn", *BOOSTERS, "snakemake")
_ONE_CELL, _NO_COST = Shape(1, 1), Cost()


class Plan:
    """Every job of a study. Without `compare`, only those of the automatic model.

    Attributes
    ----------
    jobs : dict
        By rule and name.
    job_of : dict
        The same by the digest in any of their outputs; a download by its file's name.
    datasets : list of DatasetPlan
    tables : Planned
        The folder of `aggregate`.
    models : dict
        The folders of `refit`, by dataset.
    published : list
        Pairs of a final output and its place under `results/`.
    own_files : dict
        The checksums of the data files that the config gives by `path`.
    """

    def __init__(self, config: Config, compare: bool = True) -> None:
        self.config = config
        self.jobs: dict[tuple[str, str], Job] = {}
        self.job_of: dict[str, Job] = {}
        self.published: list[tuple[Planned, str]] = []
        self.own_files: dict[str, str] = {}
        studied = [name for name in config.datasets if schedule(config, name)]
        if not studied:
            raise UserError(
                "config: nothing to compare. Name samplers or selectors for the scenarios that "
                "the datasets take part in."
            )
        self.datasets = [DatasetPlan(self, name) for name in studied]
        for dataset in self.datasets if compare else []:
            dataset.compare()
        self.models = {dataset.name: dataset.model for dataset in self.datasets if dataset.model}
        self.published += [(model, f"model/{name}") for name, model in self.models.items()]
        if compare:
            self._add_reporting()

    def origin(self, configs: Iterable[str | Path]) -> dict[str, Any]:
        """Return all that the published files follow from."""
        firsts = {dataset.name: dataset.first for dataset in self.datasets if dataset.first}
        return {
            "work": digest([self.sources(), script_digest(SCRIPTS / "publish.py")]),
            "first": [first.output for first in firsts.values()],
            "folders": digest(list(map(self.folder_of, firsts))),
            "configs": config_digests(configs),
            "data": self.own_files,
        }

    def folder_of(self, dataset: str) -> str:
        """Return the folder that `hypper predict` takes for a dataset's model."""
        inside = f"{RESULTS}/model/{dataset}" if len(self.datasets) > 1 else ""
        return str(Path(inside).absolute())

    def sources(self) -> list[tuple[str, str]]:
        """List what `publish` copies, and where to."""
        return [(planned.output, place) for planned, place in self.published]

    def files(self) -> list[str]:
        """List every output and log, which is what `clean` keeps."""
        jobs = self.jobs.values()
        return [path for job in jobs for task in job.tasks for path in (task, job.log_of(task))]

    def in_order(self) -> list[Job]:
        """List the jobs, each after those that it needs."""
        return list(TopologicalSorter({j: j.needs for j in self.jobs.values()}).static_order())

    @cached_property
    def gallery(self) -> Planned:
        """The pictures of the samplers, which are planned only for their own target."""
        return self.add("draw", "gallery", {}, {})

    def needed(self) -> list[Job]:
        """List the unfinished jobs that the final outputs wait for."""
        waiting, found = [planned.job for planned, _ in self.published], set()
        while waiting:
            if (job := waiting.pop()).undone and job not in found:
                found.add(job)
                waiting += job.needs
        return [job for job in self.jobs.values() if job in found]

    @cached_property
    def seconds_to_end(self) -> dict[Job, float]:
        """For each job, the expected time of the longest chain of jobs that starts with it."""
        longest: dict[Job, float] = {}
        for job in reversed(self.in_order()):
            longest[job] = longest.get(job, 0) + job.seconds()
            for needed in job.needs:
                longest[needed] = max(longest.get(needed, 0), longest[job])
        return longest

    def add(
        self,
        rule: str,
        name: str,
        settings: dict[str, Any] | BaseModel,
        inputs: dict[str, Planned | str],
        *,
        job: str | None = None,
        code: tuple[str, ...] = (),
        read_only: tuple[str, ...] = (),
        script: Path | None = None,
        folder: bool = False,
        shape: Shape = _ONE_CELL,
        cost: Cost = _NO_COST,
    ) -> Planned:
        """Plan a task.

        `code` names import paths that its script loads by name, and `read_only` inputs decide
        nothing. A rule from another Snakefile gives its `script`, and says if it writes a `folder`.
        """
        settings = settings.model_dump() if isinstance(settings, BaseModel) else settings
        paths = {k: v.output if isinstance(v, Planned) else v for k, v in inputs.items()}
        keys = {k: getattr(v, "key", v) for k, v in inputs.items() if k not in read_only}
        source = script_digest(script or STAGES[rule]), code_digest(*code)
        stamp = digest([rule, name, settings, keys, source])
        output = f"{WORK}/{rule}/{name}-{stamp}{'' if folder or rule in _WRITE_FOLDERS else '.zip'}"
        planned = self.place(rule, job or name, stamp, Task(settings, paths, output), shape, cost)
        planned.job.needs |= {v.job: None for v in inputs.values() if isinstance(v, Planned)}
        return planned

    def place(
        self, rule: str, name: str, stamp: str, task: Task, shape: Shape, cost: Cost
    ) -> Planned:
        """Put a task in the job of this rule and name."""
        if (rule, name) not in self.jobs:
            self.jobs[rule, name] = Job(rule, name, shape)
        job = self.job_of[stamp] = self.jobs[rule, name]
        job.tasks[task.output], job.cost_of[task.output] = task, cost
        return Planned(task.output, job, task.output)

    def _add_reporting(self) -> None:
        config, studied = self.config, self.datasets
        about = {
            "config": config.used(),
            "versions": {library: version(library) for library in _LIBRARIES},
            "alpha": config.alpha,
            "diagram_alpha": config.diagram_alpha,
            "metrics": config.score_columns(),
        }
        inputs = {key: value for dataset in studied for key, value in dataset.reported.items()}
        tables = self.tables = self.add("aggregate", "study", about, dict(inputs))
        subjects = {"across": None, **{f"dataset/{each.name}": each.name for each in studied}}
        figures = {
            f"figures/{name}": self.add("plot", name, {"dataset": dataset}, {"results": tables})
            for name, dataset in subjects.items()
        }
        models = {f"model/{name}": model for name, model in self.models.items()}
        folders = {"folders": {name: self.folder_of(name) for name in self.models}}
        page = self.add("report", "study", folders, {"results": tables, **figures, **models})
        self.published += [(tables, "."), (page, ".")]
        self.published += [(folder, "figures") for folder in figures.values()]
