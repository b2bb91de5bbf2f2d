"""A study's config: its defaults, its catalogues, and one short message for each mistake."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
)

from hypper.errors import UserError, unknown
from hypper.names import CONTROL
from hypper.study.cache.locations import WORKFLOW
from hypper.study.config.entries import ClassifierEntry, SamplerEntry, SelectorEntry
from hypper.study.config.settings import Threshold
from hypper.tables.sources import Dataset

Metric = Literal["ap", "auroc", "brier", "log_loss", "best_f1", "top_decile_lift"]
ENTRIES: dict[str, type[BaseModel]] = {
    "dataset": Dataset,
    "sampler": SamplerEntry,
    "selector": SelectorEntry,
    "classifier": ClassifierEntry,
}
# An entry that names a source of its own is a new one, even under a built-in name.
_SOURCES = {"estimator", "path", "url", "package", "file"}
MOST_REPEATS = 1000
Share = Annotated[float, Field(ge=0, le=1)]
_NAME = re.compile(r"\w[\w.-]*")


class RepeatsRule(BaseModel):
    """Another number of repeats for a part of the study. A list that is left out means all."""

    model_config = ConfigDict(extra="forbid")

    repeats: int = Field(ge=0, le=MOST_REPEATS, description="With 0, this part does not run.")
    datasets: list[str] | None = Field(None, description="Only on these datasets.")
    classifiers: list[str] | None = Field(None, description="Only with these classifiers.")
    samplers: list[str] | None = Field(
        None, description="Only these samplers, and no selector but those listed."
    )
    selectors: list[str] | None = Field(
        None, description="Only these selectors, and no sampler but those listed."
    )
    sizes: list[Share] | None = Field(None, description="Only at these τ or β.")


class Config(BaseModel):
    """The top-level keys."""

    model_config = ConfigDict(extra="forbid")

    datasets: list[str] = Field(["german_uci"], min_length=1, description="Datasets to study.")
    samplers: list[str] = Field(
        ["none", "class_weight", "random_under", "hypper", "importance"],
        description="Samplers to compare; `none` is the control. An empty list skips resampling.",
    )
    selectors: list[str] = Field(
        ["none", "hypper", "forward", "lightgbm_gain"],
        description="Selectors to compare; `none` keeps all features. "
        "An empty list skips selection.",
    )
    classifiers: list[str] = Field(
        ["lightgbm", "catboost"], min_length=1, description="Classifiers that judge the methods."
    )
    folds: int = Field(4, ge=2, le=100, description="Folds; each held-out part is halved.")
    both_halves: bool = Field(
        True,
        description="Score both held-out halves, each at the setting tuned on the other. "
        "The paper's protocol scores the test half alone.",
    )
    folds_run: PositiveInt | None = Field(
        None, description="Run only the first few folds of each repeat; 1 is repeated holdout."
    )
    max_train_rows: PositiveInt | None = Field(
        None, description="Train each fold on a stratified sample of at most this many rows."
    )
    repeats: int = Field(
        2,
        ge=1,
        le=MOST_REPEATS,
        description="Times the folds are drawn. Time-ordered folds run once.",
    )
    repeats_for: list[RepeatsRule] = Field(
        [],
        description="Other numbers of repeats for some datasets, classifiers or methods. "
        "The last rule that applies counts.",
    )
    repeats_per_job: int = Field(
        1, ge=1, description="More than one saves start-up time where fits are quick."
    )
    seed: int = Field(0, description="With the names of dataset and method, it fixes every draw.")
    sizes: list[Share] = Field(
        [0.0],
        min_length=1,
        description="The paper's τ: an undersampled class of n rows keeps as many as the smallest "
        "class has, plus τ·n.",
    )
    betas: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.15, 0.3, 0.5], min_length=1, description="The paper's β: shares of the features to keep."
    )
    shortlist: int | None = Field(
        2,
        ge=1,
        description="Settings that a classifier with `shortlist_with` tries; null tries them all.",
    )
    metrics: list[Metric] = Field(
        ["ap", "auroc", "brier", "log_loss"],
        description="Test scores to report. Tuning and verdicts use `ap`, which is always there.",
    )
    alpha: float = Field(0.05, gt=0, lt=1, description="Significance level of the verdicts.")
    diagram_alpha: float = Field(
        0.1, gt=0, lt=1, description="Significance level of the Friedman and Nemenyi tests."
    )
    save_model: bool = Field(
        False, description="Fit each dataset's recommended recipe to all rows, and save it."
    )
    test_file: str | None = Field(
        None, description="Labelled rows to measure the saved model's score on, with one dataset."
    )
    threshold: Threshold = Field(
        Threshold.model_validate({}), description="What the saved model's threshold aims at."
    )
    mirror: str | None = Field(
        None, description="A folder searched by file name before any download."
    )
    dataset_catalogue: dict[str, Dataset] = Field(description="Datasets to add or change.")
    sampler_catalogue: dict[str, SamplerEntry] = Field(description="Samplers to add or change.")
    selector_catalogue: dict[str, SelectorEntry] = Field(description="Selectors to add or change.")
    classifier_catalogue: dict[str, ClassifierEntry] = Field(
        description="Classifiers to add or change."
    )

    def score_columns(self) -> list[str]:
        """List the metrics, AP first."""
        return ["ap", *(name for name in self.metrics if name != "ap")]

    def used(self) -> dict[str, Any]:
        """Return the config as plain data, in a fixed order and without unused entries."""
        data = self.model_dump(exclude={"mirror", "repeats_per_job"})
        data["repeats_for"] = [rule.model_dump(exclude_none=True) for rule in self.repeats_for]
        for kind in ENTRIES:
            catalogue = getattr(self, f"{kind}_catalogue")
            data[f"{kind}_catalogue"] = {
                name: catalogue[name].model_dump(exclude_defaults=True) for name in data[f"{kind}s"]
            }
        return data


_NESTED: dict[str, Any] = {**ENTRIES, "threshold": Threshold, "repeats_for": RepeatsRule}


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML mapping."""
    try:
        with path.open("rb") as file:
            data = yaml.load(file, yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(data, dict):
        raise UserError(f"{path} must hold keys with values, such as `repeats: 2`.")
    return data


def load_config(given: Mapping[str, Any]) -> Config:
    """Fill in the defaults and the built-in catalogues, and check the whole."""
    merged = {key: _overlay(entries, given.get(key)) for key, entries in _catalogues().items()}
    try:
        config = Config.model_validate({**given, **merged})
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0])) from None
    for key in ("datasets", "samplers", "selectors", "classifiers", "sizes", "betas", "metrics"):
        setattr(config, key, sorted(set(getattr(config, key))))
    _check_names(config)
    if config.test_file and (len(config.datasets) > 1 or not config.save_model):
        raise UserError(_mistake("test_file", "it needs one dataset, and save_model: true."))
    return config


@cache
def _catalogues() -> dict[str, Any]:
    datasets = read_yaml(WORKFLOW / "resources/datasets.yaml")
    return {"dataset_catalogue": datasets, **read_yaml(WORKFLOW / "resources/methods.yaml")}


def _overlay(built_in: dict[str, Any], given: Any) -> Any:
    """Replace the fields that the user gives, each as a whole, so that `params: {}` clears."""
    if not isinstance(given, Mapping):
        return built_in if given is None else given
    merged = dict(built_in)
    for name, entry in given.items():
        changes = isinstance(entry, Mapping) and not _SOURCES & set(entry)
        merged[name] = {**built_in.get(name, {}), **entry} if changes else entry
    return merged


def _explain(error: Mapping[str, Any]) -> str:
    path = [str(part) for part in error["loc"]]
    if error["type"] == "extra_forbidden":
        model = _NESTED[path[0].removesuffix("_catalogue")] if len(path) > 1 else Config
        return _mistake(".".join(path[:-1]), unknown("key", path[-1], model.model_fields))
    shown = "" if isinstance(error["input"], Mapping) else f", not {error['input']!r}"
    problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if path[0] in ("betas", "sizes") and len(path) > 1:
        problem = f"each should be a number {'above' if path[0] == 'betas' else 'from'} 0 up to 1"
    key = ".".join(part for part in path if not part.isdigit())
    return _mistake(key, f"{problem}{shown}.")


def _mistake(key: str, problem: str) -> str:
    return f"config key {key}: {problem}" if key else f"config: {problem}"


def _check_names(config: Config) -> None:
    for kind in ENTRIES:
        catalogue = getattr(config, f"{kind}_catalogue")
        for rule in config.repeats_for:
            for name in getattr(rule, f"{kind}s") or []:
                if name not in catalogue:
                    raise UserError(_mistake("repeats_for", unknown(kind, name, catalogue)))
        for name in getattr(config, f"{kind}s"):
            if name not in catalogue:
                raise UserError(_mistake(f"{kind}s", unknown(kind, name, catalogue)))
            if problem := _entry_problem(config, kind, name, catalogue[name]):
                raise UserError(_mistake(f"{kind}_catalogue.{name}", problem))


def _entry_problem(config: Config, kind: str, name: str, entry: Any) -> str | None:
    if not _NAME.fullmatch(name):
        return "a name may hold letters, digits, '_', '.' and '-' only."
    if kind == "dataset":
        return "give `group` or `time`, not both." if entry.group and entry.time else None
    if (entry.estimator is None) != (name == CONTROL and kind != "classifier"):
        return "`none` takes no estimator, and every other entry needs one."
    draws, scout = getattr(entry, "draws", 1), getattr(entry, "shortlist_with", None)
    if isinstance(draws, str) and draws not in config.sampler_catalogue:
        return unknown("sampler in `draws`", draws, config.sampler_catalogue)
    scouts = [key for key, other in config.classifier_catalogue.items() if not other.shortlist_with]
    if scout is not None and scout not in scouts:
        return unknown("classifier in `shortlist_with`", scout, scouts)
    return None
