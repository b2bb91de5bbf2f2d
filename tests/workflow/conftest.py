import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from hypper.study.cache.locations import WORKFLOW


@dataclass
class Folder:
    """A folder in which real Snakemake runs."""

    path: Path

    def command(self, config, *flags):
        if isinstance(config, dict):
            (self.path / "study.yaml").write_text(yaml.safe_dump(config))
        given = ["--configfile", "study.yaml" if isinstance(config, dict) else config]
        workflow = ["--snakefile", WORKFLOW / "Snakefile", *(given if config else [])]
        return [sys.executable, "-m", "snakemake", *flags, *workflow, "--cores", "2"]

    def call(self, config, *flags):
        return subprocess.run(
            self.command(config, *flags),
            cwd=self.path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )

    def run(self, config, *flags):
        """Run to success, and count the jobs of each rule."""
        done = self.call(config, *flags)
        assert done.returncode == 0, done.stdout[-3000:]
        self.printed = done.stdout
        return Counter(re.findall(r"^(?:local)?rule (\w+):", done.stdout, re.MULTILINE))

    def read(self, name):
        return (self.path / "results" / name).read_bytes()

    def fits(self):
        """When each prediction file was written."""
        files = (self.path / "results/work/train").rglob("repeat*.zip")
        return {file.relative_to(self.path): file.stat().st_mtime_ns for file in files}


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory, make_orders):
    def make():
        path = tmp_path_factory.mktemp("run") / "my study"
        path.mkdir()
        make_orders().to_csv(path / "orders.csv", index=False)
        return Folder(path)

    return make
