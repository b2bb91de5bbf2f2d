"""How often fresh rows score inside `AutoClassifier`'s 90% interval: `coverage.py [MIRROR]`."""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from prepare import read
from scipy.special import expit
from sklearn.metrics import average_precision_score

import hypper

TABLES = ["amazon", "adult", "banking", "hr", "churn", "diabetes", "promotion", "travel"]
ROWS = 3000
# The interval was designed on other seeds, and on 4,000 rows.
DRAWS, SIMULATIONS = range(100, 105), range(100, 130)

# A kind of case, a table with its `outcome`, and the column that holds its times, if any.
Case = tuple[str, pd.DataFrame, str | None]


def simulated(seed: int, drift: float) -> pd.DataFrame:
    """Orders over three years, in which each shop's effect and the base rate wander."""
    random, n = np.random.default_rng(seed), 2 * ROWS
    shop, day = random.integers(12, size=n), np.sort(random.integers(1080, size=n))
    walks = drift * random.normal(size=(36, 13)).cumsum(axis=0)[day // 30]
    amount = random.normal(size=n)
    effects = random.normal(0, 0.8, 12)[shop] + walks[np.arange(n), shop] + walks[:, -1] / 2
    outcome = random.random(n) < expit(-3 + effects + 0.7 * amount)
    return pd.DataFrame(
        {"shop": pd.Categorical(shop), "amount": amount, "day": day, "outcome": outcome}
    )


def cases(mirror: str | None) -> Iterator[Case]:
    """The first half of each table trains, and the second is fresh."""
    for name in TABLES:
        table = read(name, mirror)
        for seed in DRAWS:
            yield "Public tables", table.sample(2 * ROWS, random_state=seed), None
    for name, time in [("kick", "PurchDate"), ("noshow", "AppointmentDay")]:
        table = read(name, mirror)
        for seed in DRAWS:
            sample = table.sample(2 * ROWS, random_state=seed).sort_values(time)
            yield "Public tables, later rows", sample, time
    for seed in SIMULATIONS:
        yield "Simulations", simulated(seed, 0).sample(frac=1, random_state=seed), None
        yield "Simulations with drift, later rows", simulated(seed, 0.1), "day"


def is_covered(table: pd.DataFrame, time: str | None) -> bool:
    X, y = table.drop(columns="outcome"), table["outcome"]
    model = hypper.AutoClassifier().fit(X[:ROWS], y[:ROWS], times=time and X[time][:ROWS])
    low, high = model.expected_ap_interval_
    return low <= average_precision_score(y[ROWS:], model.predict_proba(X[ROWS:])[:, 1]) <= high


if __name__ == "__main__":
    found = [
        (kind, is_covered(*case)) for kind, *case in cases(sys.argv[1] if sys.argv[1:] else None)
    ]
    results = pd.DataFrame(found, columns=["cases", "inside"])
    print(results.groupby("cases")["inside"].agg(inside="sum", of="size").to_markdown())
