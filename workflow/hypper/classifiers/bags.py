"""Any sampler's output as weighted rows.

Copied rows leak their labels into CatBoost's category statistics, so a row that is drawn twice, or
a synthetic row that equals another, becomes a weight. Samplers from other libraries need not say
which rows they kept: their output is matched to their input by hash.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.arrays import turns
from hypper.classifiers.rows import Rows
from hypper.encoders.one_hot import OneHot
from hypper.errors import UserError
from hypper.frames.containers import as_table
from hypper.samplers.base import Sampler


@dataclass(frozen=True, eq=False)
class Bag:
    """One sample of some training rows, in which no row stands twice.

    Attributes
    ----------
    kept : ndarray of uint8
        One bit for each training row.
    weights : ndarray or None
        Of the rows kept, then of the synthetic ones. None if all are 1.
    synthetic, synthetic_codes : table and ndarray, or None
        The rows that the sampler made, and their classes.
    """

    kept: np.ndarray
    weights: np.ndarray | None
    synthetic: Any = None
    synthetic_codes: np.ndarray | None = None

    @property
    def rows(self) -> np.ndarray:
        """The positions of the training rows kept."""
        return np.flatnonzero(np.unpackbits(self.kept))

    def sample(self, rows: Rows) -> Rows:
        """Return the sample. The rows' own weights multiply the bag's."""
        places = kept = self.rows
        if (codes := self.synthetic_codes) is not None:
            # A synthetic row borrows its weight, group and time from a real row of its class.
            places = np.append(kept, _deal(codes, rows.classes.codes))
        sample = rows.take(places)
        if codes is not None:
            sample = replace(sample, X=_stack(sample.X[: len(kept)], self.synthetic))
        if sample.weights is None:
            return replace(sample, weights=self.weights)
        return replace(sample, weights=sample.weights * _padded(self.weights, len(places)))


def draw_bag(sampler: Any, rows: Rows, sampler_input: str = "table") -> Bag:
    """Run a sampler on the rows as they are, or on their scaled numbers and one-hot categories."""
    if sampler_input == "numbers":
        one_hot, encoded = rows.training.shared("one-hot", lambda: _one_hot(rows))
        # Real rows are told from synthetic ones first, since decoding rounds.
        bag = draw_bag(sampler, encoded)
        if bag.synthetic is None:
            return bag
        made = one_hot.inverse_transform(bag.synthetic)
        return _merge(rows, bag.rows, bag.weights, made, bag.synthetic_codes)
    if isinstance(sampler, Sampler):
        draw = sampler.draw(rows.training)
        return _merge(rows, draw.rows, draw.weights, draw.synthetic, draw.synthetic_classes)
    X, codes = rows.X, rows.classes.codes
    origins, weights = np.arange(len(codes)), np.ones(len(codes))
    for step in _steps(sampler):
        new, labels = step.fit_resample(X.copy(), rows.classes.labels[codes])
        new, new_codes = _like(X, new), pd.Index(rows.classes.labels).get_indexer(labels)
        sources = _sources(X, codes, new, new_codes, getattr(step, "sample_indices_", []))
        origins, weights = np.append(origins, -1)[sources], np.append(weights, 1)[sources]
        weights *= _padded(getattr(step, "sample_weight_", None), len(weights))
        X, codes = new, new_codes
    real, made = np.flatnonzero(origins >= 0), np.flatnonzero(origins < 0)
    return _merge(rows, origins[real], weights[[*real, *made]], _at(X, made), codes[made])


def _one_hot(rows: Rows) -> tuple[OneHot, Rows]:
    one_hot = OneHot()
    return one_hot, rows.encoded(one_hot)


def _steps(sampler: Any) -> list[Any]:
    """Take a pipeline of samplers apart, since it would drop their weights."""
    if sampler is None or sampler == "passthrough":
        return []
    if hasattr(sampler, "steps"):
        return [inner for _, step in sampler.steps for inner in _steps(step)]
    if not hasattr(sampler, "fit_resample"):
        raise UserError(f"new rows would not pass through {sampler!r}: give it as the `encoder`.")
    return [sampler]


def _merge(rows: Rows, taken: np.ndarray, weights: Any, made: Any, made_codes: Any) -> Bag:
    """Sum the weights of copies. `weights` are those of the rows taken, then of those made."""
    n_rows, n_made = len(rows.classes.codes), 0 if made is None else made.shape[0]
    weights = _padded(weights, len(taken) + n_made)
    if n_made:
        made = _like(rows.X, made)
        first = _first_equal(rows.X, rows.classes.codes, made, made_codes)
        taken = np.append(taken, _spread(first, n_rows))
    totals = np.bincount(taken, weights, n_rows)
    kept, new = totals[:n_rows] > 0, np.flatnonzero(totals[n_rows:])
    totals = totals[totals > 0]
    synthetic = (_at(made, new), made_codes[new]) if len(new) else ()
    return Bag(np.packbits(kept), None if (totals == 1).all() else totals, *synthetic)


def _sources(X: Any, codes: Any, new: Any, new_codes: Any, claimed: Any) -> np.ndarray:
    """Return each new row's position in `X`, or -1 if it is synthetic."""
    first = _first_equal(X, codes, new, new_codes)
    sources = _spread(first, len(codes))
    sources[sources >= len(codes)] = -1
    # Some samplers list their rows in another order than they return them, or add noise to them.
    claimed = np.asarray(claimed, dtype=int)[: len(sources)]
    if np.array_equal(first[claimed], first[len(codes) :][: len(claimed)]):
        sources[: len(claimed)] = claimed
    return sources


def _first_equal(X: Any, codes: Any, new: Any, new_codes: Any) -> np.ndarray:
    """Return for each row of `X`, then of `new`, the position of the first row that equals it."""
    both = _stack(X, new)
    if sparse.issparse(both):
        both.data = np.nan_to_num(both.data, nan=np.pi)
        both = both @ np.random.default_rng(0).random((both.shape[1], 1))
    table = as_table(both).set_axis(range(both.shape[1]), axis=1)
    labelled = table.assign(y=np.append(codes, new_codes))
    hashes = pd.util.hash_pandas_object(labelled, index=False, categorize=False)
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    return first[group]


def _spread(first_equal: np.ndarray, n_rows: int) -> np.ndarray:
    """Deal new rows out over the old rows that equal them, so that only true copies add up."""
    places = first_equal[n_rows:].copy()
    is_old = places < n_rows
    places[is_old] = _deal(places[is_old], first_equal[:n_rows])
    return places


def _deal(wanted: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Give each of `wanted` a position that holds its key, taking those positions in turns."""
    order, counts = np.argsort(keys, kind="stable"), np.bincount(keys)
    return order[(np.cumsum(counts) - counts)[wanted] + turns(wanted) % counts[wanted]]


def _padded(weights: Any, length: int) -> np.ndarray:
    return np.append([] if weights is None else weights, np.ones(length))[:length]


def _like(X: Any, new: Any) -> Any:
    """Return new rows in the container and types of `X`."""
    if isinstance(X, pd.DataFrame):
        new = as_table(new).set_axis(X.columns, axis=1)
        # Casting back to integers would cut off what a sampler interpolated.
        return new.astype(
            {name: dtype for name, dtype in X.dtypes.items() if dtype.kind not in "iu"}
        )
    return type(X)(new) if sparse.issparse(X) else np.asarray(new)


def _stack(X: Any, new: Any) -> Any:
    if isinstance(X, pd.DataFrame):
        return pd.concat([X, new], ignore_index=True)
    return sparse.vstack([X, new], format="csr") if sparse.issparse(X) else np.vstack([X, new])


def _at(X: Any, places: np.ndarray) -> Any:
    return X.take(places).reset_index(drop=True) if isinstance(X, pd.DataFrame) else X[places]
