"""From a config to tasks, each with an output path that digests all that decides it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain, product
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.names import BOOSTERS
from hypper.study.cache.locations import DOWNLOADS, SCRIPTS, WORK
from hypper.study.cache.tasks import Task
from hypper.study.config.building import code_paths, seed_of, settings_of
from hypper.study.config.schema import Config
from hypper.study.config.variants import Variant, classifier_spec, schedule
from hypper.study.plan import costs
from hypper.study.plan.costs import Cost, Shape
from hypper.study.plan.cutoff import table_key
from hypper.study.plan.fingerprint import code_digest, digest, script_digest, version
from hypper.study.plan.jobs import Job
from hypper.tables.sources import fetch

# Each rule's script. Its source and all that it imports are part of the rule's digests.
STAGES = {
    rule: SCRIPTS / f"{'select_features' if rule == 'select' else rule}.py"
    for rule in (
        *("preprocess", "folds", "resample", "select", "train", "score", "describe", "refit"),
        *("aggregate", "plot", "report", "draw"),
    )
}
_WRITE_FOLDERS = ("refit", "aggregate", "plot", "report", "draw")
_LIBRARIES = ("hypper-pipeline", "numpy", "pandas", "scikit-learn", *BOOSTERS, "snakemake")
_ONE_CELL, _NO_COST = Shape(1, 1), Cost()


@dataclass(frozen=True)
class Planned:
    """A task's output, the job that writes it, and what stands for it in later digests."""

    output: str
    job: Job
    key: str


class Plan:
    """Every job of a study.

    Attributes
    ----------
    jobs : dict
        By rule and name.
    job_of : dict
        The same by the digest in any of their outputs; a download by its file's name.
    datasets : list of DatasetPlan
    tables : Planned
        The folder of `aggregate`.
    published : list
        Pairs of a final output and its place under `results/`.
    own_files : dict
        The checksums of the data files that the config gives by `path`.
    """

    def __init__(self, config: Config) -> None:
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
        self._add_reporting()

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
        settings: dict[str, Any],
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
            "metrics": metrics(config),
        }
        inputs = {key: value for dataset in studied for key, value in dataset.reported.items()}
        tables = self.tables = self.add("aggregate", "study", about, dict(inputs))
        subjects = {"across": None, **{f"dataset/{each.name}": each.name for each in studied}}
        figures = {
            f"figures/{name}": self.add("plot", name, {"dataset": dataset}, {"results": tables})
            for name, dataset in subjects.items()
        }
        page = self.add("report", "study", {}, {"results": tables, **figures})
        self.published += [(tables, "."), (page, ".")]
        self.published += [(folder, "figures") for folder in figures.values()]


def metrics(config: Config) -> list[str]:
    """List the score columns, AP first."""
    return ["ap", *(name for name in config.metrics if name != "ap")]


class DatasetPlan:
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
            source = self.plan.place("download", raw.name, raw.name, task, _ONE_CELL, _NO_COST)
        elif not raw.is_file():
            hint = " Put it there, or in the `mirror` folder." if dataset.file else ""
            raise UserError(f"config key dataset_catalogue.{self.name}: no file {raw}.{hint}")
        elif not dataset.url:
            # A file of the user's may change at any time, so its bytes are checked on every run.
            verified = fetch(dataset, self.config.mirror, DOWNLOADS)
            sha256 = sha256 or file_digest(verified)
            self.plan.own_files |= {str(raw): sha256} if dataset.path else {}
        # Before a download without a checksum, its address is all that is known of it.
        settings = {"reading": reading, "sha256": sha256, "source": sha256 or dataset.url}
        if dataset.labels_file:
            settings["labels"] = file_digest(raw.with_name(dataset.labels_file))
        name, cost = f"{self.name}/{digest(settings)}", costs.reading(self.shape)
        inputs = {"raw": source}
        table = self._add(
            "preprocess", name, settings, inputs, job=self.name, read_only=("raw",), cost=cost
        )
        return replace(table, key=table_key(table.job.tasks[table.output]))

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
            (v, n, costs.preparing(self.shape, v), code_paths(v.spec))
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
        code = code_paths(spec)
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
        score = self._add("score", name, settings, self.all_folds(), cost=cost)
        score.job.needs |= jobs
        return score

    def all_folds(self) -> dict[str, Planned]:
        """The table and the folds of every repeat, as a task's inputs."""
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
        # The reader's notes are in the report, so the table counts by more than its content here.
        table = replace(self.table, key=self.table.output)
        return self._add("describe", self.name, settings, {"table": table}, cost=cost)

    def _refit(self, scores: dict[str, Planned]) -> Planned:
        specs = {name: classifier_spec(self.config, name) for name in self.schedule}
        settings = {
            "methods": self.methods,
            "classifiers": specs,
            "threshold": self.config.threshold.model_dump(),
            "seed": self._seed("all rows"),
        }
        # The predictions that `methods` lists decide the recipe; a new metric does not.
        inputs, cost = self.all_folds() | scores, Cost(3e-6 * self.shape.cells, fits=1)
        refit = self._add("refit", self.name, settings, inputs, read_only=tuple(scores), cost=cost)
        for score in scores.values():
            refit.job.needs |= score.job.needs
        return refit
