"""How time and memory grow with the table."""

from collections.abc import Callable, Iterator
from typing import Any

from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier
from speed_common import in_fresh_process, seconds, skewed, verdict

import hypper

# Sixteen columns with numbers of values like those of a click log.
CLICK_LEVELS = [
    3,
    4,
    8,
    12,
    17,
    22,
    150,
    300,
    700,
    900,
    2_000,
    4_000,
    20_000,
    60_000,
    200_000,
    1_600_000,
]
CLICK_ROWS = 16_000_000


def estimators() -> Iterator[dict]:
    """Every public estimator with its defaults, on 8 categories and 4 numbers."""
    levels = [2, 3, 5, 8, 12, 40, 300, 3_000]
    sizes = (500, 5_000, 50_000)
    tables = [skewed(n_rows, levels, numbers=4) for n_rows in sizes]
    for name in hypper.__all__:
        if isinstance(getattr(hypper, name), type):
            times = [seconds(_work(name), *table, budget=0.3) for table in tables]
            line = {f"{n:,} rows, s": f"{time:.3g}" for n, time in zip(sizes, times, strict=True)}
            yield {"Estimator": name, **line, "Last step": f"{times[-1] / times[-2]:.1f}×"}


def scale() -> Iterator[dict]:
    """16 million synthetic rows × 16 skewed categories, and a tenth. The peak counts the table."""
    for name in ("Hypergraph", "HypperUnderSampler", "ImportanceUnderSampler", "ForwardSelector"):
        tenth, _ = in_fresh_process(_time_at_scale, name, CLICK_ROWS // 10)
        whole, peak = in_fresh_process(_time_at_scale, name, CLICK_ROWS)
        yield {
            "Work": name,
            "A tenth, s": f"{tenth:.3g}",
            "All, s": f"{whole:.3g}",
            "Ratio": f"{whole / tenth:.1f}×",
            "Peak, GB": f"{peak:.2f}",
            "Target": "13×, 4 GB",
            "Met": verdict(whole <= 13 * tenth and peak <= 4),
        }


def _time_at_scale(name: str, n_rows: int) -> float:
    work = _work(name)
    # A small run first, so that imports are not timed.
    work(*skewed(1_000, [3, 4]))
    return seconds(work, *skewed(n_rows, CLICK_LEVELS), budget=1e-9)


def _work(name: str) -> Callable[[Any, Any], Any]:
    """Return the whole job of a public class, as a function of a table and its labels."""
    if name == "Hypergraph":
        return _rate
    if name == "ResampledClassifier":
        # A model that costs nothing leaves only the wrapper's own time.
        estimator = hypper.ResampledClassifier(DummyClassifier(), hypper.MixedRandomUnderSampler())
    else:
        estimator = getattr(hypper, name)()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    if is_classifier(estimator):
        return lambda X, y: estimator.fit(X, y).predict_proba(X)
    return getattr(estimator, "fit_resample", estimator.fit)


def _rate(X: Any, y: Any) -> None:
    graph = hypper.Hypergraph(X, y)
    graph.rate_rows()
    graph.rate_values()
