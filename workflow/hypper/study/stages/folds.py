"""The `folds` stage: which rows each fold trains, tunes and tests on."""

from pydantic import BaseModel

from hypper.evaluation import splits
from hypper.study.cache import store
from hypper.study.cache.tasks import Task


class FoldSettings(BaseModel):
    """What decides one repeat's folds."""

    folds: int
    seed: int
    max_train_rows: int | None


def make_folds(task: Task) -> None:
    """Write one repeat's folds × rows table of roles."""
    settings = FoldSettings(**task.settings)
    table = store.load(task.inputs["table"], "labels", "classes", "groups", "times")
    codes = table["labels"]
    splits.check_counts(codes, table["classes"], settings.folds)
    if table["times"] is not None:
        roles = splits.time_roles(table["times"], settings.folds)
    else:
        roles = splits.shuffled_roles(codes, table["groups"], settings.folds, settings.seed)
    if settings.max_train_rows:
        splits.thin_training(roles, codes, settings.max_train_rows, settings.seed)
    splits.check_roles(roles, codes, table["classes"])
    store.save(task.output, roles)
