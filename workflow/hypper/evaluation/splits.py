"""Cross-validation splits, as a folds × rows table of each row's role."""

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hypper.errors import UserError

TRAIN, VALIDATION, TEST, UNUSED = range(4)
# StratifiedGroupKFold loops over the groups in Python, so more than this many are pooled.
MOST_GROUPS = 1000


def shuffled_roles(
    codes: np.ndarray, groups: np.ndarray | None, folds: int, seed: int
) -> np.ndarray:
    """Cut the rows into twice as many stratified parts as folds; each fold holds out two."""
    if groups is None:
        splits = StratifiedKFold(2 * folds, shuffle=True, random_state=seed).split(codes, codes)
    else:
        pools = _pools(groups, 2 * folds, seed)
        splits = StratifiedGroupKFold(2 * folds).split(codes, codes, pools)
    roles = np.full((folds, len(codes)), TRAIN, dtype=np.uint8)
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


def thin_training(roles: np.ndarray, codes: np.ndarray, most: int, seed: int) -> None:
    """Leave each fold a stratified sample of at most `most` training rows."""
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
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


def check_counts(codes: np.ndarray, classes: list[str], folds: int) -> None:
    """Refuse a class that is too small for the folds."""
    counts = np.bincount(codes)
    if counts.min() < 2 * folds:
        fewer = f" Set folds to {counts.min() // 2} or add rows." if counts.min() >= 4 else ""
        raise UserError(
            f"class {classes[counts.argmin()]!r} has {counts.min()} rows, but {folds} folds need "
            f"{2 * folds}: one for each validation half and each test half.{fewer}"
        )


def check_roles(roles: np.ndarray, codes: np.ndarray, classes: list[str]) -> None:
    """Refuse folds in which some part lacks a class."""
    for fold, role_of in enumerate(roles):
        for role, name in ((TRAIN, "training"), (VALIDATION, "validation"), (TEST, "test")):
            counts = np.bincount(codes[role_of == role], minlength=len(classes))
            if not counts.all():
                raise UserError(
                    f"fold {fold} has no {name} row of class {classes[counts.argmin()]!r}: the "
                    f"class lies in too few groups or times for {len(roles)} folds. Use fewer."
                )
