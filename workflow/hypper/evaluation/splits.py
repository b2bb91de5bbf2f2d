"""Cross-validation splits, as a folds × rows table of each row's role."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hypper.arrays import fill_groups
from hypper.errors import UserError

TRAIN, VALIDATION, TEST, UNUSED = range(4)
# StratifiedGroupKFold loops over the groups in Python, so more than this many are pooled.
MOST_GROUPS = 1000
# With one row of a class, a half's AP is 1 whenever that row happens to rank first.
FEWEST_IN_HALF = 2
# Time is cut into no more blocks than leave each half about this many rows of the rarest class.
_AMPLE_IN_HALF = 5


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


def careful_roles(
    codes: np.ndarray, groups: np.ndarray | None, times: np.ndarray | None, folds: int, seed: int
) -> np.ndarray | None:
    """Hold out later rows of unseen groups, with two rows of each class in every half.

    The later rows are cut into blocks of time. A fold trains on what came before its block, less
    the groups that it holds out. Folds share a block where times or rare rows are few, and each
    then holds out a part of it. Returns None if the rows allow no such folds.
    """
    everything = [(np.zeros(len(codes), int), 1)]
    for blocks, count in everything if times is None else _blocks(codes, groups, times, folds):
        if times is not None and len(np.unique(blocks)) <= count:
            continue
        shares = np.bincount(np.arange(folds) * count // folds)
        parts = [_block_roles(codes, groups, blocks - at, n, seed) for at, n in enumerate(shares)]
        if len(found := [part for part in parts if part is not None]) == count:
            return np.vstack(found)
    return None


def _blocks(
    codes: np.ndarray, groups: np.ndarray | None, times: np.ndarray, folds: int
) -> Iterator[tuple[np.ndarray, int]]:
    """Yield ways to number the blocks, best first. Rows before the first block get -1."""
    is_rare = codes == np.bincount(codes).argmin()
    rare = np.bincount(times, is_rare)
    # Blocks are equal in rare rows. Rows of one time stay together, where their middle falls.
    middle = (np.cumsum(rare) - rare / 2)[times] / rare.sum()
    # Groups that span blocks would leave a fold that holds out a whole block little to train on.
    spans = groups is not None and len(np.unique([groups, times], axis=1).T) > groups.max() + 1
    most = 1 if spans else np.clip(rare.sum() // (4 * _AMPLE_IN_HALF), 1, folds)
    for count in range(int(most), 0, -1):
        yield np.floor((2 * middle - 1) * count).clip(-1, count - 1).astype(int), count
    for share in (0.75, 0.25):
        yield (middle > share) - 1, 1
    for start in (1, times.max()):
        yield (times >= start) - 1, 1


def _block_roles(
    codes: np.ndarray, groups: np.ndarray | None, ahead: np.ndarray, folds: int, seed: int
) -> np.ndarray | None:
    """Split the block where `ahead` is 0 among the folds; a small one by repeated splits."""
    inside, n_classes = ahead == 0, codes.max() + 1
    own = None if groups is None else np.unique(groups[inside], return_inverse=True)[1]
    fewest = np.bincount(codes[inside], minlength=n_classes).min()
    most = min(folds, fewest // (2 * FEWEST_IN_HALF), folds if own is None else len(set(own)) // 2)
    for parts in range(most, 0, -1):
        draws = range(seed, seed - (-folds // parts))
        dealt = np.vstack([shuffled_roles(codes[inside], own, parts, d % 2**32) for d in draws])
        roles = np.tile(np.where(ahead < 0, TRAIN, UNUSED).astype(np.uint8), (folds, 1))
        for role_of, dealt_role in zip(roles, dealt, strict=False):
            role_of[inside] = np.where((dealt_role == TRAIN) & ~inside.all(), UNUSED, dealt_role)
            if groups is not None:
                held_out = groups[inside][dealt_role != TRAIN]
                role_of[(role_of == TRAIN) & np.isin(groups, held_out)] = UNUSED
        if _counts(roles, codes).min() >= FEWEST_IN_HALF:
            return roles
    return None


def join_groups(*groupings: np.ndarray | None) -> np.ndarray | None:
    """Number the sets of rows that any of the groupings ties together. -1 ties nothing."""
    given = [np.asarray(each, int) for each in groupings if each is not None]
    if not given:
        return None
    size = len(given[0])
    # Rows and groups are the nodes of one graph.
    rows = np.concatenate([np.flatnonzero(each >= 0) for each in given])
    nodes = np.concatenate([each[each >= 0] + size * at for at, each in enumerate(given, 1)])
    graph = coo_array((np.ones(len(rows)), (rows, nodes)), [size * (len(given) + 1)] * 2)
    return np.unique(connected_components(graph)[1][:size], return_inverse=True)[1]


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
    groups = fill_groups(groups)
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


def has_every_class(roles: np.ndarray, codes: np.ndarray) -> bool:
    """Tell whether `check_roles` would pass."""
    return bool(_counts(roles, codes).all())


def check_roles(roles: np.ndarray, codes: np.ndarray, classes: list[str]) -> None:
    """Refuse folds in which some part lacks a class."""
    for fold, role, code in np.argwhere(_counts(roles, codes) == 0):
        raise UserError(
            f"fold {fold} has no {('training', 'validation', 'test')[role]} row of class "
            f"{classes[code]!r}: the class lies in too few groups or times for {len(roles)} folds. "
            "Use fewer."
        )


def _counts(roles: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Count the rows by fold, role (but for the unused) and class."""
    width = int(codes.max()) + 1
    cells = [np.bincount(row.astype(int) * width + codes, minlength=4 * width) for row in roles]
    return np.reshape(cells, (len(roles), 4, width))[:, :UNUSED]
