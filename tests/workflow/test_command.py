"""`hypper run` and `hypper predict`, as a user types them."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from hypper.study.cache.staleness import why_stale

pytestmark = pytest.mark.xdist_group("command")
RUN = ["run", "my {orders}.csv", "--target", "returned", "--out", "the study"]
ODD = '?$(touch x) "b" {c}'


def hypper(folder, *arguments):
    command = [sys.executable, "-m", "hypper.cli", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)


@pytest.fixture(scope="module")
def study(tmp_path_factory, make_orders):
    folder = tmp_path_factory.mktemp("command")
    orders = make_orders(800).rename(columns={"tier": ODD})
    orders.assign(order_id=[f"A{i:05}" for i in range(800)]).to_csv(folder / RUN[1], index=False)
    # A config that is already there is kept, which makes this a short study.
    short = {
        "samplers": ["importance"],
        "selectors": [],
        "classifiers": ["auto", "lightgbm"],
        "folds": 2,
    }
    (folder / "the study").mkdir()
    (folder / "the study/config.yaml").write_text(
        yaml.safe_dump(short | {"repeats": 1, "save_model": True})
    )
    done = hypper(folder, *RUN, "--type", f"{ODD}=category", "--precision", "0.35")
    assert done.returncode == 0, done.stderr
    return folder, done


def test_the_user_sees_warnings_a_bar_and_a_summary(study):
    folder, done = study
    assert "order_id" in done.stdout.partition("\n")[0]
    assert "report.html" in done.stdout.splitlines()[-1]
    assert done.stdout.count("Check the top") == 1
    assert done.stdout.index("Check the top") < done.stdout.index("mean test AP")
    assert "100%" in done.stderr
    assert "jobid" not in done.stdout + done.stderr
    assert "jobid" in (folder / "the study/snakemake.log").read_text()
    assert not list(folder.rglob("x"))


def test_a_rerun_needs_only_the_folder(study):
    folder, _ = study
    assert "report.html" in hypper(folder, "run", "--out", "the study").stdout
    assert "Nothing to be done" in (folder / "the study/snakemake.log").read_text()


def test_fit_leaves_a_finished_comparison_alone(study):
    folder, _ = study
    page = (folder / "the study/results/report.html").read_text()
    assert page.index("Check the top") < page.index("Should you resample")
    assert "Check the top" in hypper(folder, "fit", "--out", "the study").stdout
    assert (folder / "the study/results/report.html").read_text() == page


def test_a_rerun_keeps_the_users_files_and_plain_snakemake_works(study, tmp_path):
    copy = shutil.copytree(study[0] / "the study", tmp_path / "copy")
    mine = ["snakemake.log", "results/tables/scored.csv", "results/model/NOTES.md"]
    for name in (*mine, "results/summary.csv"):
        (copy / name).write_text("mine")
    done = hypper(tmp_path, "run", "--out", "copy")
    assert [(copy / name).read_text() for name in mine] == ["mine"] * 3
    (edited,) = copy.glob("results/edited/*/summary.csv")
    assert edited.read_text() == "mine"
    assert str(edited.parent) in done.stdout

    (copy / "results/scores.csv").unlink()
    with (copy / "config.yaml").open("a") as config:
        config.write("seed: 0\n")
    assert "config.yaml has changed" in why_stale(copy)
    command = [sys.executable, "-m", "snakemake", "--cores", "1"]
    plain = subprocess.run(command, cwd=copy, capture_output=True)
    assert b"2 of 2 steps" in plain.stderr
    assert "importance" in (copy / "results/scores.csv").read_text()
    assert why_stale(copy) is None
    assert b"train" in subprocess.check_output([*command, "--rulegraph"], cwd=copy)


def test_predict_copes_with_another_layout_and_unseen_values(study, make_orders):
    folder, _ = study
    new = make_orders(3000, seed=1).rename(columns={"tier": ODD})
    new.loc[0, "shop"] = "drone"
    new.drop(columns="returned").to_csv(folder / "plain.csv", index=False)
    other = new.assign(extra=range(3000), shop=new["shop"].str.upper()).iloc[:, ::-1]
    other.to_csv(folder / "other.csv", index=False, sep=";", decimal=",")
    for name in ("plain", "other"):
        done = hypper(folder, "predict", "the study", f"{name}.csv", "--out", f"{name}.parquet")
        assert done.returncode == 0, done.stderr
    plain, other = (pd.read_parquet(folder / f"{name}.parquet") for name in ("plain", "other"))
    assert plain["probability"].tolist() == other["probability"].tolist()
    assert other["extra"].tolist() == list(range(3000))
    truth = new["returned"] == "yes"
    assert plain["probability"].mean() == pytest.approx(truth.mean(), rel=0.2)
    assert truth[plain["prediction"] == "yes"].mean() > 0.33


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["predict", "the study", "few.csv", "--out", "out.csv"], "'amount'"),
        (["predict", "the study", "few.csv", "--out", "few.csv"], "is the input file"),
        (["predict", ".", "few.csv", "--out", "out.csv"], "no saved model"),
        (["run", "--out", "nowhere"], "give FILE and --target"),
        (["run", "the study/results/scores.csv", *RUN[2:]], "would write over"),
        (["run", "few.csv", "--target", "returned", "--out", "few"], "'yes' has 3 rows, but 2"),
    ],
)
def test_mistakes_get_a_message(study, make_orders, arguments, words):
    folder, _ = study
    few = make_orders(100).assign(returned=["yes"] * 3 + ["no"] * 97).drop(columns="amount")
    few.to_csv(folder / "few.csv", index=False)
    done = hypper(folder, *arguments)
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr
