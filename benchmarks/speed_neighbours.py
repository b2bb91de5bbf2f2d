"""The samplers that search for neighbours, against imbalanced-learn's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTENC
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from speed_common import (
    Data,
    Skipped,
    banking,
    hr,
    in_fresh_process,
    race,
    seconds,
    skewed,
    verdict,
)

import hypper


def cleaning() -> Iterator[dict]:
    """Against imbalanced-learn, which is given standardised numbers and one-hot categories."""
    for name, (X, y) in _cleaning_tables():
        encoded, labels = _one_hot(X), y.factorize()[0]
        for method, theirs, ours in [
            ("Tomek", TomekLinks(), hypper.MixedTomekLinks()),
            ("ENN", EditedNearestNeighbours(kind_sel="mode"), hypper.MixedENN()),
        ]:
            peer = seconds(theirs.fit_resample, encoded, labels, budget=2)
            work = f"{method}, {name}, {len(X):,} rows"
            yield race(work, peer, seconds(ours.fit_resample, X, y), 3)


def smote() -> Iterator[dict]:
    """SMOTE to equal classes, on a 5,000-level column, two small categories and three numbers."""
    X, y = _smote_table(1_500)
    theirs = SMOTENC(list(X.select_dtypes("category")), random_state=0)
    peer, ours = seconds(theirs.fit_resample, X, y), _time_smote(1_500)
    yield race("1,500 minority rows of 15,000, against SMOTENC", peer, ours, 2)
    ours, peak = in_fresh_process(_time_smote, 20_000)
    yield {
        "Work": f"20,000 minority rows of 200,000: peak {peak:.2f} GB",
        "hypper, s": f"{ours:.3g}",
        "Target": "2 GB",
        "Met": verdict(peak < 2),
    }


def _cleaning_tables() -> Iterator[tuple[str, Data]]:
    for n_rows in (15_000, 100_000):
        yield "synthetic", skewed(n_rows, [2, 3, 4, 5, 6, 8, 10, 20], numbers=4)
    try:
        real = {"Banking": banking(), "HR": hr()}
    except Skipped as reason:
        print(f"The real tables are left out: {reason}.\n")
        return
    for name, (X, y) in real.items():
        X = X.sample(15_000, random_state=0)
        yield name, (X, y[X.index])


def _one_hot(X: pd.DataFrame) -> np.ndarray:
    numbers = X.select_dtypes("number")
    levels = pd.get_dummies(X.drop(columns=numbers.columns), dummy_na=True, dtype=float)
    parts = [(numbers - numbers.mean()) / numbers.std(ddof=0), levels.loc[:, levels.any()]]
    return pd.concat(parts, axis=1).to_numpy()


def _smote_table(n_minority: int) -> Data:
    X, y = skewed(10 * n_minority, [3, 8], numbers=3, rare=0.1)
    return X.assign(wide=pd.Categorical(X.index % 5_000)), y


def _time_smote(n_minority: int) -> float:
    return seconds(hypper.MixedSMOTE(random_state=0).fit_resample, *_smote_table(n_minority))
