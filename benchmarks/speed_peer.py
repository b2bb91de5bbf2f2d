"""Time the authors' library and print the seconds as JSON. This runs in .venv-peer."""

import json

from hypper.classification import CDWC
from hypper.feature_selection import CDWFS
from hypper.undersampling import CDWU
from speed_common import banking, seconds

if __name__ == "__main__":
    X, y = banking()
    once, tenfold = X.assign(y=y), banking(10)
    tenfold = tenfold[0].assign(y=tenfold[1])
    # Cumulative R1 of three steps under L2 scaling, to equal classes, with alpha = 5.
    sampler = CDWU(3, "l2", True, 4, 0.0, 5)
    classifier = CDWC(3, "l2")
    classifier.fit(once, "y")
    times = {
        "undersample": seconds(sampler.fit_transform, once, "y", budget=2),
        "undersample_10": seconds(sampler.fit_transform, tenfold, "y", budget=6),
        "select_10": seconds(CDWFS(3, "l2", False).fit_transform, tenfold, "y", budget=4),
        "predict": seconds(classifier.predict, X[:500].to_numpy(), budget=2),
    }
    print(json.dumps(times))
