import os
import signal
import subprocess
import time

import pytest

SAMPLERS = """
import time
from pathlib import Path

class Patient:
    def fit_resample(self, X, y):
        if Path("first fold done").exists():
            Path("waiting").touch()
            while Path("hold").exists():
                time.sleep(0.1)
        Path("first fold done").touch()
        return X[::2], y[::2]

class Broken:
    def fit_resample(self, X, y):
        raise RuntimeError("out of luck")
"""


@pytest.fixture
def folder(new_folder):
    folder = new_folder()
    (folder.path / "mine.py").write_text(SAMPLERS)
    return folder


def study_of(small_study, name):
    entry = {name: {"estimator": f"mine.py:{name.title()}"}}
    return small_study(samplers=["none", name], sampler_catalogue=entry)


def test_killed_and_interrupted_runs_resume_and_a_second_run_is_refused(folder, small_study):
    config, hold = study_of(small_study, "patient"), folder.path / "hold"
    hold.touch()
    for ending in (signal.SIGKILL, signal.SIGINT):
        (waiting := folder.path / "waiting").unlink(missing_ok=True)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        run = subprocess.Popen(
            folder.command(config),
            cwd=folder.path,
            start_new_session=True,
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **quiet,
        )
        try:
            while not waiting.exists():
                assert run.poll() is None
                time.sleep(0.1)
            if ending == signal.SIGKILL:
                second = folder.call(config)
                assert second.returncode != 0
                assert "another run is using" in second.stdout
        finally:
            os.killpg(run.pid, ending)
            run.wait(120)

    (finished,) = folder.path.glob("results/work/resample/**/repeat0-fold*.zip")
    written = finished.stat().st_mtime_ns
    hold.unlink()
    folder.run(config)
    assert finished.stat().st_mtime_ns == written

    resumed = folder.read("scores.csv")
    folder.run(config, "--forcerun", "resample", "--omit-from", "plot")
    assert finished.stat().st_mtime_ns > written
    (latest,) = folder.path.glob("results/work/aggregate/*/scores.csv")
    assert latest.read_bytes() == resumed


def test_one_failing_method_stops_no_other(folder, small_study):
    done = folder.call(study_of(small_study, "broken"))
    assert done.returncode != 0
    message = done.stdout.partition("Error: resample orders/broken/repeat0 failed:")[2]
    assert message.startswith(" RuntimeError: out of luck")
    log = message.partition("Log: ")[2].splitlines()[0]
    assert "Traceback" in (folder.path / log).read_text()
    assert [path.parts[4] for path in folder.fits()] == ["none", "none"]
    assert not (folder.path / "results/scores.csv").exists()
