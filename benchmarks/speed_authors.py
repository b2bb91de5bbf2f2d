"""The comparison with the paper's authors' library, which needs an environment of its own."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from speed_common import Skipped, banking, race, seconds

import hypper

HERE = Path(__file__).resolve().parent
VENV = HERE.parent / ".venv-peer"
# The library's own pins no longer install, so it gets the last releases that it runs on.
LIBRARY = ["hypper==0.0.5", "hypernetx==1.2.5"]
NEEDS = (
    "scikit-learn==1.2.2 pandas==1.5.3 numpy<2 scipy==1.10.1 networkx<3 matplotlib<3.8 "
    "celluloid igraph decorator requests bidict psutil tqdm"
)


def authors() -> Iterator[dict]:
    """Against the authors' library (PyPI hypper 0.0.5), on Banking with its text as strings."""
    once, tenfold = banking(), banking(10)
    peer = _peer_seconds()
    # The peer makes every distinct number a hyperedge, so both that and our default are timed.
    for bins in (None, 16):
        sampler = hypper.HypperUnderSampler(cumulative=True, alpha=5, bins=bins, random_state=0)
        selector = hypper.HypperSelector(bins=bins)
        classifier = hypper.HypperClassifier(bins=bins).fit(*once)
        for work, key, call, data, target in [
            ("Undersample Banking", "undersample", sampler.fit_resample, once, 10),
            ("Undersample Banking × 10", "undersample_10", sampler.fit_resample, tenfold, 20),
            ("Rank features, Banking × 10", "select_10", selector.fit, tenfold, 10),
            ("Predict 500 rows", "predict", classifier.predict, [once[0][:500]], 200),
        ]:
            yield race(f"{work}, bins={bins}", peer[key], seconds(call, *data), target)


def _peer_seconds() -> dict[str, float]:
    if not (VENV / "complete").exists():
        _build_venv()
    # Printing its deprecation warnings would count against the peer.
    command = [VENV / "bin" / "python", "-W", "ignore", HERE / "speed_peer.py"]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout.splitlines()[-1])


def _build_venv() -> None:
    if not (python := shutil.which("python3.11")):
        raise Skipped("the authors' library needs python3.11, which is not on the PATH")
    subprocess.run([python, "-m", "venv", VENV], check=True)
    install = [VENV / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-warn-conflicts"]
    subprocess.run([*install, *NEEDS.split()], check=True)
    subprocess.run([*install, "--no-deps", *LIBRARY], check=True)
    (VENV / "complete").touch()
