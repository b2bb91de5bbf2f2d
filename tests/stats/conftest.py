import numpy as np
import pandas as pd
import pytest


def make_scores(ap, validation=None, **columns):
    """Scores from lists by method. A name such as forest_0.5 gives a family and a size."""
    rows = []
    for method, values in ap.items():
        family, _, size = method.partition("_0")
        for fold, value in enumerate(values):
            rows.append(
                {
                    "method": method,
                    "family": family,
                    "size": float(f"0{size}") if family != method else np.nan,
                    "repeat": fold // 4,
                    "fold": fold % 4,
                    "ap": value,
                    "validation_ap": (validation or ap)[method][fold],
                    "problem": "skipped" if np.isnan(value) else "",
                }
            )
    defaults = {"scenario": "resampling", "dataset": "a", "classifier": "lightgbm"}
    defaults |= {"n_train": 600, "n_test": 100, "rows_kept": 600, "features_kept": 5}
    return pd.DataFrame(rows).assign(**defaults | {"prepare_seconds": 1.0} | columns)


@pytest.fixture(scope="session")
def scores():
    return make_scores
