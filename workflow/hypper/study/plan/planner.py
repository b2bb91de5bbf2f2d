"""From a config to tasks, each with an output path that digests all that decides it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain, product
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.names import BOOSTERS, RANDOM
from hypper.study.cache.locations import DOWNLOADS, WORK
from hypper.study.cache.tasks import Task
from hypper.study.config.building import (
    Spec,
    import_paths,
    model_module,
    seed_of,
    settings_of,
)
from hypper.study.config.schema import Config
from hypper.study.config.variants import Variant, classifier_spec, schedule
from hypper.study.plan import costs
from hypper.study.plan.costs import Cost, Shape
from hypper.study.plan.fingerprint import code_digest, digest, version
from hypper.study.plan.jobs import Job
from hypper.tables.sources import fetch

# The function that does each rule's work; its code is part of the rule's digests.
STAGES = {
    "download": "hypper.study.stages.download:download",
    "preprocess": "hypper.study.stages.preprocess:preprocess",
    "folds": "hypper.study.stages.folds:make_folds",
    "resample": "hypper.study.stages.resample:resample",
    "select": "hypper.study.stages.selection:select",
    "train": "hypper.study.stages.train:train",
    "score": "hypper.study.stages.scoring:score",
    "describe": "hypper.study.stages.describe:describe",
    "refit": "hypper.study.stages.refit:refit",
    "aggregate": "hypper.report.tables:write_tables",
    "plot": "hypper.report.figures:draw_figures",
    "report": "hypper.report.page:write_page",
    "conductance": "hypper.replication.conductance:measure_conductance",
    "claims": "hypper.replication.page:write_replication",
}
_SUFFIXES = {"refit": "", "aggregate": "", "plot": "", "report": ".html", "claims": ""}
_LIBRARIES = ("hypper-pipeline", "numpy", "pandas", "scikit-learn", *BOOSTERS, "snakemake")
_ONE_CELL, _NO_COST = Shape(1, 1), Cost()


@dataclass(frozen=True)
class Planned:
    """A task's output and the job that writes it."""

    output: str
    job: Job


class Plan:
    """Every job of a study.

    Attributes
    ----------
    jobs : dict
        By rule and name.
    published : list
        Pairs of a final output and its place under `results/`.
    replication : Planned
        The folder of the page on the paper's claims, which only its own target asks for.
    """

    def __init__(self, config: Config) -> None:
        self.config = config
        self.jobs: dict[tuple[str, str], Job] = {}
        self.published: list[tuple[Planned, str]] = []
        studied = [_DatasetPlan(self, name) for name in config.datasets if schedule(config, name)]
        if not studied:
            raise UserError(
                "config: nothing to compare. Name samplers or selectors for the scenarios that "
                "the datasets take part in."
            )
        self._add_reporting(studied)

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
        order = TopologicalSorter({job: job.needs for job in self.jobs.values()}).static_order()
        longest: dict[Job, float] = {}
        for job in reversed(list(order)):
            longest[job] = longest.get(job, 0) + job.seconds()
            for needed in job.needs:
                longest[needed] = max(longest.get(needed, 0), longest[job])
        return longest

    def add(
        self,
        rule: str,
        name: str,
        settings: dict[str, Any],
        inputs: dict[str, Planned | str],
        *,
        job: str | None = None,
        code: tuple[str, ...] = (),
        read_only: tuple[str, ...] = (),
        shape: Shape = _ONE_CELL,
        cost: Cost = _NO_COST,
    ) -> Planned:
        """Plan a task. `code` names further import paths; `read_only` inputs decide nothing."""
        paths = {k: v.output if isinstance(v, Planned) else v for k, v in inputs.items()}
        deciding = {key: path for key, path in paths.items() if key not in read_only}
        stamp = digest([settings, deciding, code_digest(STAGES[rule], *code)])
        output = f"{WORK}/{rule}/{name}-{stamp}{_SUFFIXES.get(rule, '.zip')}"
        planned = self.place(rule, job or name, Task(settings, paths, output), shape, cost)
        planned.job.needs |= {v.job: None for v in inputs.values() if isinstance(v, Planned)}
        return planned

    def place(self, rule: str, name: str, task: Task, shape: Shape, cost: Cost) -> Planned:
        """Put a task in the job of this rule and name."""
        if (rule, name) not in self.jobs:
            self.jobs[rule, name] = Job(rule, name, shape)
        job = self.jobs[rule, name]
        job.tasks[task.output], job.cost_of[task.output] = task, cost
        return Planned(task.output, job)

    def _add_reporting(self, studied: list["_DatasetPlan"]) -> None:
        config = self.config
        about = {
            "config": config.used(),
            "versions": {library: version(library) for library in _LIBRARIES},
            "alpha": config.alpha,
            "diagram_alpha": config.diagram_alpha,
            "metrics": metrics(config),
        }
        inputs = {key: value for dataset in studied for key, value in dataset.reported.items()}
        tables = self.add("aggregate", "study", about, dict(inputs))
        subjects = {"across": None, **{f"dataset/{each.name}": each.name for each in studied}}
        figures = {
            f"figures/{name}": self.add("plot", name, {"dataset": dataset}, {"results": tables})
            for name, dataset in subjects.items()
        }
        page = self.add("report", "study", {}, {"results": tables, **figures})
        self.published += [(tables, "."), (page, "report.html")]
        self.published += [(folder, "figures") for folder in figures.values()]
        evidence = {key: value for dataset in studied for key, value in dataset.evidence()}
        self.replication = self.add("claims", "study", {}, {"results": tables, **evidence})


def metrics(config: Config) -> list[str]:
    """List the score columns, AP first."""
    return ["ap", *(name for name in config.metrics if name != "ap")]


class _DatasetPlan:
    """Adds one dataset's tasks to a plan."""

    def __init__(self, plan: Plan, name: str) -> None:
        self.plan, self.config, self.name = plan, plan.config, name
        self.dataset = self.config.dataset_catalogue[name]
        self.raw = self.dataset.locate(self.config.mirror, DOWNLOADS)
        self.shape = Shape.of(self.dataset, self.raw)
        self.table = self._table()
        self.schedule = schedule(self.config, name)
        most = max(repeats for judged in self.schedule.values() for _, repeats in judged)
        self.folds = [self._folds(repeat) for repeat in range(most)]
        self.prepared = dict(self._prepare())
        self.methods: list[dict[str, Any]] = []
        scores = {f"scores/{name}/{each}": self._score(each) for each in sorted(self.schedule)}
        self.reported = {**scores, f"dataset/{name}": self._describe()}
        if self.config.save_model:
            plan.published.append((self._refit(scores), f"model/{name}"))

    def evidence(self) -> Iterator[tuple[str, Planned]]:
        """Plan what the paper's claims need beside the scores."""
        yield f"table/{self.name}", self.table
        samples = {
            f"{method}/{repeat}/{fold}": planned
            for (scenario, method, repeat, fold), planned in self.prepared.items()
            if scenario == "resampling" and method in ("hypper", RANDOM)
        }
        if samples:
            inputs = self._all_folds() | samples
            cost = Cost(2e-7 * self.shape.cells * len(samples))
            yield f"cuts/{self.name}", self._add("conductance", self.name, {}, inputs, cost=cost)

    def _add(self, rule: str, name: str, *given: Any, **options: Any) -> Planned:
        return self.plan.add(rule, name, *given, shape=self.shape, **options)

    def _seed(self, *names: Any) -> int:
        return seed_of(self.config.seed, self.name, *names)

    def _batch(self, repeat: int) -> str:
        """Name a job after the first of its repeats."""
        return f"repeat{repeat - repeat % self.config.repeats_per_job}"

    def _table(self) -> Planned:
        dataset, raw = self.dataset, self.raw
        reading = dataset.reading()
        reading |= {key: sorted(reading[key]) for key in ("drop", "keep", "missing")}
        source: Planned | str = str(raw)
        sha256 = dataset.sha256 and dataset.sha256.lower()
        if dataset.url and (raw.parent == Path(DOWNLOADS)):
            task = Task({"dataset": dataset.model_dump()}, {}, str(raw))
            source = self.plan.place("download", raw.name, task, _ONE_CELL, _NO_COST)
        elif not raw.is_file():
            hint = " Put it there, or in the `mirror` folder." if dataset.file else ""
            raise UserError(f"config key dataset_catalogue.{self.name}: no file {raw}.{hint}")
        elif not dataset.url:
            # A file of the user's may change at any time, so its bytes are checked on every run.
            verified = fetch(dataset, self.config.mirror, DOWNLOADS)
            sha256 = sha256 or file_digest(verified)
        # Before a download without a checksum, its address is all that is known of it.
        settings = {"reading": reading, "sha256": sha256, "source": sha256 or dataset.url}
        if dataset.labels_file:
            settings["labels"] = file_digest(raw.with_name(dataset.labels_file))
        cost = costs.reading(self.shape)
        return self._add(
            "preprocess", self.name, settings, {"raw": source}, read_only=("raw",), cost=cost
        )

    def _folds(self, repeat: int) -> Planned:
        settings = {"folds": self.config.folds, "seed": self._seed(repeat)}
        settings["max_train_rows"] = self.config.max_train_rows
        name, cost = f"{self.name}/repeat{repeat}", Cost(disk=self.config.folds * self.shape.rows)
        return self._add("folds", name, settings, {"table": self.table}, job=self.name, cost=cost)

    def _each_fold(self, repeats: int) -> Iterator[tuple[int, int, dict[str, Planned]]]:
        folds = range(self.config.folds)[: self.config.folds_run]
        for repeat, fold in product(range(repeats), folds):
            yield repeat, fold, {"table": self.table, "folds": self.folds[repeat]}

    def _prepare(self) -> Iterator[tuple[tuple[str, str, int, int], Planned]]:
        """Plan the sampling and ranking. One ranking serves every β.

        They go fold by fold, so that a job's tasks on one fold can share its hypergraph.
        """
        judged = sorted(chain(*self.schedule.values()), key=lambda pair: pair[1])
        most = {(variant.scenario, variant.method): (variant, n) for variant, n in judged}
        known = [
            (v, n, costs.preparing(self.shape, v), _code(v.spec))
            for v, n in most.values()
            if v.spec
        ]
        each_fold = self._each_fold(len(self.folds))
        for (repeat, fold, inputs), (variant, repeats, cost, code) in product(each_fold, known):
            if repeat >= repeats:
                continue
            samples = variant.scenario == "resampling"
            method = variant.method if samples else variant.family
            settings: dict[str, Any] = {"method": variant.spec, "fold": fold}
            settings |= {"seed": self._seed(repeat, fold, method)}
            settings |= {"size": variant.size} if samples else {}
            planned = self._add(
                "resample" if samples else "select",
                f"{self.name}/{method}/repeat{repeat}-fold{fold}",
                settings,
                inputs,
                job=f"{self.name}/{variant.job}/{self._batch(repeat)}",
                code=code,
                cost=cost,
            )
            yield (variant.scenario, variant.method, repeat, fold), planned

    def _train(
        self, variant: Variant, classifier: str, repeats: int
    ) -> Iterator[tuple[int, int, Planned]]:
        spec = classifier_spec(self.config, classifier)
        scout = self.config.classifier_catalogue[classifier].shortlist_with
        candidates, shortlist = len(settings_of(variant.spec or {})), self.config.shortlist
        scouted = None
        if scout and shortlist and shortlist < candidates:
            scouted, candidates = self._train(variant, scout, repeats), shortlist
        code = (f"{model_module(spec)}:fit", *_code(spec))
        cost = costs.training(self.shape, variant, spec, candidates)
        # Doing nothing is the same work in both scenarios.
        folder = f"{self.name}/{variant.scenario}" if variant.spec else self.name
        for repeat, fold, inputs in self._each_fold(repeats):
            settings = {
                "classifier": spec,
                "beta": variant.size if variant.scenario == "selection" else None,
                "fold": fold,
                "seed": self._seed(repeat, fold, classifier),
            }
            if variant.spec:
                inputs["prepared"] = self.prepared[variant.scenario, variant.method, repeat, fold]
            if scouted:
                inputs["scout"], settings["shortlist"] = next(scouted)[2], shortlist
            name = f"{folder}/{variant.method}/{classifier}/repeat{repeat}-fold{fold}"
            job = f"{folder}/{variant.family}/{classifier}/{self._batch(repeat)}"
            planned = self._add("train", name, settings, inputs, job=job, code=code, cost=cost)
            yield repeat, fold, planned

    def _score(self, classifier: str) -> Planned:
        methods = []
        jobs: dict[Job, None] = {}
        for variant, repeats in self.schedule[classifier]:
            trained = list(self._train(variant, classifier, repeats))
            jobs |= {planned.job: None for _, _, planned in trained}
            methods.append(
                {key: getattr(variant, key) for key in ("scenario", "method", "family", "size")}
                | {"dataset": self.name, "classifier": classifier, "spec": variant.spec}
                | {"folds": [(repeat, fold, planned.output) for repeat, fold, planned in trained]}
            )
        self.methods += methods
        settings = {"methods": methods, "metrics": metrics(self.config)}
        cost = Cost(5e-7 * self.shape.rows * len(methods) * len(self.folds))
        name = f"{self.name}/{classifier}"
        score = self._add("score", name, settings, self._all_folds(), cost=cost)
        score.job.needs |= jobs
        return score

    def _all_folds(self) -> dict[str, Planned]:
        return {"table": self.table, **{f"folds{i}": folds for i, folds in enumerate(self.folds)}}

    def _describe(self) -> Planned:
        dataset = self.dataset
        settings = {
            "title": dataset.title or self.name,
            "credit": dataset.credit,
            "licence": dataset.licence,
            "split": "time" if dataset.time else "grouped" if dataset.group else "stratified",
        }
        cost = Cost(1e-6 * self.shape.cells)
        return self._add("describe", self.name, settings, {"table": self.table}, cost=cost)

    def _refit(self, scores: dict[str, Planned]) -> Planned:
        specs = {name: classifier_spec(self.config, name) for name in self.schedule}
        if not any(
            name in BOOSTERS and spec["estimator"] in BOOSTERS for name, spec in specs.items()
        ):
            raise UserError(
                "config key save_model: needs lightgbm or catboost among `classifiers`."
            )
        settings = {
            "methods": self.methods,
            "classifiers": specs,
            "threshold": self.config.threshold.model_dump(),
            "seed": self._seed("all rows"),
        }
        # The predictions that `methods` lists decide the recipe; a new metric does not.
        inputs, cost = self._all_folds() | scores, Cost(3e-6 * self.shape.cells, fits=1)
        return self._add("refit", self.name, settings, inputs, read_only=tuple(scores), cost=cost)


def _code(spec: Spec) -> tuple[str, ...]:
    """List the import paths of a method and of the objects among its parameters."""
    own = () if spec["estimator"] in BOOSTERS else (spec["estimator"],)
    return (*own, *import_paths([spec["params"], spec["grid"]]))
