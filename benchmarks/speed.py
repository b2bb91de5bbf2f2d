"""Time the library against its peers, in CPU seconds on one thread, and print Markdown tables.

Usage: python benchmarks/speed.py [authors] [cleaning] [smote] [estimators] [scale]
With no section named, all but `scale` run. The exit status is 1 if a target is missed.
"""

import argparse
import os
import sys

# Set before numpy loads, and inherited by the processes that the sections start.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from speed_authors import authors
from speed_common import Skipped, verdict
from speed_neighbours import cleaning, smote
from speed_sizes import estimators, scale
from tabulate import tabulate

SECTIONS = {section.__name__: section for section in (authors, cleaning, smote, estimators, scale)}


def show(name: str) -> bool:
    """Run and print one section. Return whether it missed no target."""
    print(f"\n## {name}\n\n{SECTIONS[name].__doc__}\n", flush=True)
    try:
        lines = list(SECTIONS[name]())
    except Skipped as reason:
        print(f"Skipped: {reason}.")
        return True
    print(tabulate(lines, "keys", "github", disable_numparse=True), flush=True)
    return all(line.get("Met") != verdict(False) for line in lines)


def main() -> int:
    """Run the sections named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", nargs="*", help=", ".join(SECTIONS))
    names = parser.parse_args().section or [name for name in SECTIONS if name != "scale"]
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"unknown sections {sorted(unknown)}; choose from {', '.join(SECTIONS)}")
    met = [show(name) for name in names]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
