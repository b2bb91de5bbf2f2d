"""Plain logistic regression on tags, words and categories, for a table that has tags or text.

The additive model shrinks a family as far as the family as a whole deserves, which mutes the few
rare tokens that tell much. One light penalty for all keeps them.
"""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from hypper.graph.additive import AdditiveFit, AdditiveModel
from hypper.graph.examples import Examples
from hypper.graph.families import Family, columns_of, has_tokens
from hypper.graph.tokens import TEXT

_INVERSE_PENALTY, _MOST_ITERATIONS = 3.0, 150


def fit_tokens(fit: AdditiveFit, sample: np.ndarray, examples: Examples) -> AdditiveModel | None:
    """Fit to a sample of the rows, unless there are no tokens or a class has no row."""
    families = list(filter(has_tokens, fit.strong))
    if not families or not examples.counts.all():
        return None
    taken = {v.columns for v in (*fit.variables.quantities, *fit.periods)}
    taken |= set(map(columns_of, families))
    families += [
        f
        for f in fit.strong
        if len(f) == 1 and len(columns_of(f)) == 1 and columns_of(f) not in taken
    ]
    blocks = [fit.rows.incidence(family)[sample] for family in families]
    scales = np.concatenate(list(map(_scales, families, blocks)))
    regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=_MOST_ITERATIONS)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(sparse.hstack(blocks).tocsr() * scales, examples.labels, examples.weights)
    ends = np.cumsum([block.shape[1] for block in blocks])[:-1]
    terms = np.split((regression.coef_ * scales).T.astype(np.float32), ends)
    return AdditiveModel(dict(zip(families, terms, strict=True)), regression.intercept_)


def _scales(family: Family, incidence: sparse.csr_array) -> np.ndarray:
    """Weigh words by their inverse document frequency."""
    rows = np.bincount(incidence.indices, minlength=incidence.shape[1])
    if family[0].variable.operation != TEXT:
        return np.ones(len(rows))
    rarity = 1 + np.log((1 + incidence.shape[0]) / (1 + rows))
    return rarity / np.sqrt(np.average(rarity**2, weights=rows + 1e-9))
