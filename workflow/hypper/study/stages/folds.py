"""The `folds` stage: which rows each fold trains, tunes and tests on."""

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hypper.errors import UserError
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.stages.parts import TEST, TRAIN, UNUSED, VALIDATION

# StratifiedGroupKFold loops over the groups in Python, so more than this many are pooled.
MOST_GROUPS = 1000


def make_folds(task: Task) -> None:
    """Write one repeat's folds × rows table of roles."""
    table = store.load(task.inputs["table"], "labels", "classes", "groups", "times")
    labels, folds, seed = table["labels"], task.settings["folds"], task.settings["seed"]
    _check_counts(labels, table["classes"], folds)
    if table["times"] is not None:
        roles = time_roles(table["times"], folds)
    else:
        roles = shuffled_roles(labels, table["groups"], folds, seed)
    if most := task.settings["max_train_rows"]:
        thin_training(roles, labels, most, seed)
    _check_roles(roles, labels, table["classes"])
    store.save(task.output, roles)


def shuffled_roles(
    labels: np.ndarray, groups: np.ndarray | None, folds: int, seed: int
) -> np.ndarray:
    """Cut the rows into twice as many stratified parts as folds; each fold holds out two."""
    if groups is None:
        splits = StratifiedKFold(2 * folds, shuffle=True, random_state=seed).split(labels, labels)
    else:
        pools = _pools(groups, 2 * folds, seed)
        splits = StratifiedGroupKFold(2 * folds).split(labels, labels, pools)
    roles = np.full((folds, len(labels)), TRAIN, dtype=np.uint8)
    for part, (_, rows) in enumerate(splits):
        roles[part % folds, rows] = VALIDATION if part < folds else TEST
    return roles


def time_roles(times: np.ndarray, folds: int) -> np.ndarray:
    """Hold out the later half in turns: train on all before, then validate, then test."""
    if (times < 0).any():
        raise UserError(f"{(times < 0).sum()} rows have no time, so they cannot be put in order.")
    counts = np.bincount(times)
    # Rows of one time stay together, in the part where their middle falls.
    middle = (np.cumsum(counts) - counts / 2)[times] / len(times)
    ahead = np.floor((middle - 0.5) * 4 * folds) - 2 * np.arange(folds)[:, None]
    roles = np.select([ahead < 0, ahead == 0, ahead == 1], [TRAIN, VALIDATION, TEST], UNUSED)
    return roles.astype(np.uint8)


def thin_training(roles: np.ndarray, labels: np.ndarray, most: int, seed: int) -> None:
    """Leave each fold a stratified sample of at most `most` training rows."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    for role_of in roles:
        rows = by_class[role_of[by_class] == TRAIN]
        if len(rows) > most:
            role_of[np.delete(rows, np.arange(most) * len(rows) // most)] = UNUSED


def _pools(groups: np.ndarray, parts: int, seed: int) -> np.ndarray:
    """Renumber the groups at random. A row without a group is one of its own."""
    groups = np.where(groups < 0, groups.max() + np.cumsum(groups < 0), groups)
    if (count := groups.max() + 1) < parts:
        raise UserError(f"the group column has {count} values, but the folds need {parts}.")
    return np.random.default_rng(seed).permutation(count)[groups] % MOST_GROUPS


def _check_counts(labels: np.ndarray, classes: list[str], folds: int) -> None:
    counts = np.bincount(labels)
    if counts.min() < 2 * folds:
        fewer = f" Set folds to {counts.min() // 2} or add rows." if counts.min() >= 4 else ""
        raise UserError(
            f"class {classes[counts.argmin()]!r} has {counts.min()} rows, but {folds} folds need "
            f"{2 * folds}: one for each validation half and each test half.{fewer}"
        )


def _check_roles(roles: np.ndarray, labels: np.ndarray, classes: list[str]) -> None:
    for fold, role_of in enumerate(roles):
        for role, name in ((TRAIN, "training"), (VALIDATION, "validation"), (TEST, "test")):
            counts = np.bincount(labels[role_of == role], minlength=len(classes))
            if not counts.all():
                raise UserError(
                    f"fold {fold} has no {name} row of class {classes[counts.argmin()]!r}: the "
                    f"class lies in too few groups or times for {len(roles)} folds. Use fewer."
                )
