"""One dataset's tasks, from its raw file to its scores and its model."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.names import AUTO, AUTO_ESTIMATOR
from hypper.study.cache.locations import DOWNLOADS
from hypper.study.cache.tasks import Task
from hypper.study.config.building import MethodSpec, code_paths, seed_of, settings_of
from hypper.study.config.settings import (
    FitSettings,
    PrepareSettings,
    Recipe,
    RefitSettings,
    ScoreSettings,
    TrainSettings,
)
from hypper.study.config.variants import Variant, classifier_spec, schedule
from hypper.study.plan import costs
from hypper.study.plan.costs import Cost, Shape
from hypper.study.plan.cutoff import table_key
from hypper.study.plan.fingerprint import digest
from hypper.study.plan.jobs import Job, Planned
from hypper.tables.sources import fetch

if TYPE_CHECKING:
    from hypper.study.plan.planner import Plan


class DatasetPlan:
    """Adds one dataset's tasks to a plan."""

    def __init__(self, plan: "Plan", name: str) -> None:
        self.plan, self.config, self.name = plan, plan.config, name
        self.dataset = self.config.dataset_catalogue[name]
        self.raw = self.dataset.locate(self.config.mirror, DOWNLOADS)
        self.shape = Shape.of(self.dataset, self.raw)
        self.schedule = schedule(self.config, name)
        self.methods: list[Recipe] = []
        self.table = self._table()
        self.fitted = self._fit()
        # The automatic model as it is saved before the comparison, for a file of the user's.
        self.first = self._refit({}) if self.fitted and self.dataset.path else None
        self.model = self.first

    def compare(self) -> None:
        """Add the comparison of methods, and the model that it recommends."""
        most = max(repeats for judged in self.schedule.values() for _, repeats in judged)
        self.folds = [self._folds(repeat) for repeat in range(most)]
        self.prepared = dict(self._prepare())
        scores = {f"scores/{self.name}/{each}": self._score(each) for each in sorted(self.schedule)}
        self.reported = {**scores, f"dataset/{self.name}": self._describe()}
        self.model = self._refit(scores) if self.config.save_model else None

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
            source = self.plan.place("download", raw.name, raw.name, task, Shape(1, 1), Cost())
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
        return replace(table, key=table_key(table.task))

    def _folds(self, repeat: int) -> Planned:
        settings = self.config.model_dump(include={"folds", "max_train_rows"})
        settings["seed"] = self._seed(repeat)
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
            seed, size = self._seed(repeat, fold, method), variant.size if samples else None
            settings = PrepareSettings(method=variant.typed, seed=seed, size=size, fold=fold)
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
        is_tuned, scouted = candidates * len(settings_of(spec)) > 1, None
        if scout and shortlist and shortlist < candidates:
            scouted, candidates = self._train(variant, scout, repeats), shortlist
        code = code_paths(spec)
        cost = costs.training(self.shape, variant, spec, candidates)
        # Doing nothing is the same work in both scenarios.
        folder = f"{self.name}/{variant.scenario}" if variant.spec else self.name
        for repeat, fold, inputs in self._each_fold(repeats):
            settings = TrainSettings(
                classifier=MethodSpec(**spec),
                beta=variant.size if variant.scenario == "selection" else None,
                seed=self._seed(repeat, fold, classifier),
                fold=fold,
                tune_on_both=is_tuned and self.config.both_halves,
            )
            if variant.spec:
                inputs["prepared"] = self.prepared[variant.scenario, variant.method, repeat, fold]
            if scouted:
                inputs["scout"], settings.shortlist = next(scouted)[2], shortlist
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
                Recipe(
                    **{k: getattr(variant, k) for k in ("scenario", "method", "family", "size")},
                    dataset=self.name,
                    classifier=classifier,
                    spec=variant.typed if variant.spec else None,
                    both_halves=self.config.both_halves,
                    folds=[(repeat, fold, planned.output) for repeat, fold, planned in trained],
                )
            )
        self.methods += methods
        settings = ScoreSettings(methods=methods, metrics=self.config.score_columns())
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
        }
        cost = Cost(1e-6 * self.shape.cells)
        # The reader's notes are in the report, so the table counts by more than its content here.
        table = replace(self.table, key=self.table.output)
        inputs = {"table": table, "folds": self.folds[0]}
        return self._add("describe", self.name, settings, inputs, cost=cost)

    def _fit(self) -> Planned | None:
        """Plan the automatic model, which is scored on held-out rows of its own."""
        if not self.config.save_model or AUTO not in self.schedule:
            return None
        spec = classifier_spec(self.config, AUTO)
        if spec["estimator"] != AUTO_ESTIMATOR or spec["grid"]:
            return None  # The config means something else by the name.
        settings = FitSettings(classifier=MethodSpec(**spec), seed=self._seed("all rows"))
        options = {"code": code_paths(spec), "cost": costs.fitting(self.shape)}
        return self._add("fit", self.name, settings, {"table": self.table}, **options)

    def _refit(self, scores: dict[str, Planned]) -> Planned:
        config, test = self.config, None
        inputs: dict[str, Planned | str] = {"table": self.table}
        inputs |= {"fitted": self.fitted} if self.fitted else {}
        if config.test_file:
            inputs["test"] = path = str(Path(config.test_file).expanduser())
            if not Path(path).is_file():
                raise UserError(f"config key test_file: no file {path}.")
            test = self.plan.own_files[path] = file_digest(Path(path))
        settings = RefitSettings(threshold=config.threshold, test=test, seed=self._seed("all rows"))
        name, cost = f"{self.name}.first", Cost(3e-6 * self.shape.cells)
        if scores:
            name, inputs = self.name, inputs | self.all_folds() | scores
            settings.alpha, settings.methods = config.alpha, self.methods
            specs = {name: classifier_spec(config, name) for name in self.schedule}
            settings.classifiers = {name: MethodSpec(**spec) for name, spec in specs.items()}
        # The predictions that `methods` lists decide the recipe; a new metric does not.
        refit = self._add("refit", name, settings, inputs, read_only=tuple(scores), cost=cost)
        for score in scores.values():
            refit.job.needs |= score.job.needs
        return refit
