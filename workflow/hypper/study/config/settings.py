"""What the planner tells the stages that fit. Each task's digest covers its settings."""

from pydantic import BaseModel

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
