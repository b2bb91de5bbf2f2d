"""Train on the earlier rows and score the later ones: `later_rows.py [MIRROR]`.

AutoGluon is slow, so its predictions are kept under results/later_rows/.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from autogluon_peer import AutoGluon
from prepare import read, with_lead_days
from sklearn.metrics import average_precision_score

import hypper

KEPT = Path("results/later_rows")
MOST_ROWS = 40_000

Split = tuple[str, pd.DataFrame, pd.DataFrame, pd.Series]


def splits(mirror: str | None) -> Iterator[Split]:
    """Yield each table's name, earliest 70% of rows, other rows, and times."""
    kick, noshow, banking = (read(name, mirror) for name in ("kick", "noshow", "banking"))
    for name, table, times in [
        ("kick", kick, kick["PurchDate"]),
        ("noshow", with_lead_days(noshow), noshow["AppointmentDay"]),
        ("banking", banking, banking.index.to_series()),  # The file is in time order.
    ]:
        is_early = times < times.sort_values().iloc[int(0.7 * len(times))]
        early = table[is_early].sample(min(MOST_ROWS, is_early.sum()), random_state=0)
        yield name, early.sort_index(), table[~is_early], times


def scores(name: str, early: pd.DataFrame, late: pd.DataFrame, times: pd.Series) -> dict:
    (X, y), (new, truth) = ((t.drop(columns="outcome"), t["outcome"]) for t in (early, late))
    auto = hypper.AutoClassifier().fit(X, y, times=times[X.index])
    models = {
        "LightGBM": hypper.LightGBMClassifier(scale_to_rows=False).fit(X, y),
        "auto": hypper.AutoClassifier().fit(X, y),
        "auto with times": auto,
    }
    risks = {key: model.predict_proba(new)[:, 1] for key, model in models.items()}
    if name != "netflix":
        if not (kept := KEPT / f"{name}.npy").exists():
            np.save(kept, AutoGluon().fit(X, y.to_numpy(int)).predict_proba(new)[:, 1])
        risks["AutoGluon"] = np.load(kept)
    found = {key: average_precision_score(truth, risk) for key, risk in risks.items()}
    return {
        "table": name,
        **found,
        "interval": "{:.3f} to {:.3f}".format(*auto.expected_ap_interval_),
    }


if __name__ == "__main__":
    mirror = sys.argv[1] if sys.argv[1:] else None
    KEPT.mkdir(parents=True, exist_ok=True)
    titles = read("netflix", mirror)
    is_late = titles["date_added"].dt.year == 2021
    netflix = "netflix", titles[~is_late], titles[is_late], titles["date_added"]
    rows = [scores(*split) for split in (*splits(mirror), netflix)]
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".3f"))
