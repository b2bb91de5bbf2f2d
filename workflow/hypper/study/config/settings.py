"""What the planner tells the stages that fit. Each task's digest covers its settings."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, model_validator

from hypper.study.config.building import MethodSpec


class PrepareSettings(BaseModel):
    """What decides a sampler's or selector's work. `size` is a sampler's τ."""

    method: MethodSpec
    seed: int
    size: float | None = None
    fold: int | None = None


class TrainSettings(BaseModel):
    """What decides a classifier's fits on one fold, beside the stored candidates."""

    classifier: MethodSpec
    beta: float | None
    seed: int
    fold: int
    shortlist: int | None = None
    tune_on_both: bool = False


class Recipe(BaseModel):
    """A method and a classifier on a dataset, with the repeat, fold and file of each outcome."""

    scenario: str
    dataset: str
    classifier: str
    method: str
    family: str
    size: float | None
    spec: MethodSpec | None
    both_halves: bool
    folds: list[tuple[int, int, str]]


class ScoreSettings(BaseModel):
    """What to score, and by which metrics."""

    methods: list[Recipe]
    metrics: list[str]


class FitSettings(BaseModel):
    """What decides the automatic model."""

    classifier: MethodSpec
    seed: int


class Threshold(BaseModel):
    """How the saved model's threshold is chosen on held-out rows; by default for the best F1."""

    model_config = ConfigDict(extra="forbid")

    precision: float | None = Field(
        None, gt=0, le=1, description="Flag as many rows as this precision allows on new rows."
    )
    miss_cost: PositiveFloat | None = Field(
        None, description="The cost of a missed positive, where a false alarm costs 1."
    )

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if self.precision and self.miss_cost:
            raise ValueError("give precision or miss_cost, not both")
        return self


class RefitSettings(BaseModel):
    """The recipes to choose from, the aim of the threshold, and the test file's checksum."""

    threshold: Threshold
    test: str | None
    seed: int
    alpha: float = 0.05
    methods: list[Recipe] = []
    classifiers: dict[str, MethodSpec] = {}
