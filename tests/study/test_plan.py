"""Which fits a change calls for. tests/workflow checks that Snakemake runs just those."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hypper.evaluation.splits import TRAIN
from hypper.study.cache import store
from hypper.study.cache.locations import WORKFLOW
from hypper.study.plan import fingerprint

STUDY = {
    "samplers": ["none", "random_under", "hypper"],
    "selectors": ["none", "hypper"],
    "classifiers": ["lightgbm", "catboost"],
}


def fits(plan):
    return {output for job in plan.jobs.values() if job.rule == "train" for output in job.tasks}


@pytest.fixture(autouse=True)
def fresh_fingerprints():
    def forget():
        for function in vars(fingerprint).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()

    yield forget
    forget()


@pytest.mark.parametrize(
    ("change", "mark", "count"),
    [
        ({"samplers": [*STUDY["samplers"], "tomek"]}, "/tomek/", 4),
        ({"sizes": [0, 0.25]}, "_0.25/", 8),
        ({"betas": [0.3, 0.5]}, "hypper_0.3/", 4),
        ({"repeats": 2}, "repeat1", 16),
        ({"classifiers": ["lightgbm", "catboost", "knn"]}, "/knn/", 8),
        ({"datasets": ["orders", "flare_f"]}, "/flare_f/", 16),
        ({"shortlist": 1}, "resampling/hypper/catboost|hypper_0.5/catboost", 4),
        ({"sampler_catalogue": {"hypper": {"grid": {"alpha": [0, 5, 9]}}}}, "pling/hypper/", 4),
        ({"classifier_catalogue": {"catboost": {"params": {"iterations": 11}}}}, "/catboost/", 8),
    ],
)
def test_a_change_calls_for_only_its_own_fits(plan_of, change, mark, count):
    new = fits(plan_of(**STUDY | change)) - fits(plan_of(**STUDY))
    assert len(new) == count
    assert all(any(part in path for part in mark.split("|")) for path in new)


@pytest.mark.parametrize(
    "change",
    [
        {"samplers": ["hypper", "none"]},
        {"classifiers": ["catboost"]},
        {"sampler_catalogue": {"hypper": {"grid": {"alpha": [40, 0, 5]}}}},
        {"metrics": ["best_f1"], "alpha": 0.01, "diagram_alpha": 0.2, "save_model": True},
        {"mirror": "elsewhere"},
    ],
)
def test_other_changes_refit_nothing(plan_of, change):
    assert fits(plan_of(**STUDY | change)) <= fits(plan_of(**STUDY))


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([], "2 2 2 2 | 2 2 2 2"),
        ([{"classifiers": ["catboost"], "repeats": 1}], "2 2 2 2 | 1 1 1 1"),
        ([{"classifiers": ["catboost"], "repeats": 0}], "2 2 2 2 | 0 0 0 0"),
        ([{"datasets": ["german"], "repeats": 5}], "2 2 2 2 | 2 2 2 2"),
        ([{"samplers": ["hypper"], "repeats": 3}], "2 3 3 2 | 2 3 3 2"),
        ([{"selectors": ["hypper"], "repeats": 1}], "2 2 2 1 | 2 2 2 1"),
        ([{"samplers": ["hypper"], "sizes": [0.5], "repeats": 0}], "2 2 0 2 | 2 2 0 2"),
        ([{"repeats": 1}, {"sizes": [0.5], "repeats": 3}], "1 1 3 3 | 1 1 3 3"),
    ],
)
def test_other_repeats_for_a_part(plan_of, rules, expected):
    plan = plan_of(**STUDY, sizes=[0, 0.5], repeats=2, repeats_for=rules)
    scored = {
        (method["classifier"], method["scenario"][0], method["method"]): len(method["folds"]) // 2
        for job in plan.jobs.values()
        if job.rule == "score"
        for method in job.tasks[job.output].settings["methods"]
    }
    shown = [("r", "none"), ("r", "hypper"), ("r", "hypper_0.5"), ("s", "hypper_0.5")]
    repeats = [[str(scored.get((c, *key), 0)) for key in shown] for c in ("lightgbm", "catboost")]
    assert " | ".join(map(" ".join, repeats)) == expected
    assert fits(plan) <= fits(plan_of(**STUDY, sizes=[0, 0.5], repeats=3))


def test_no_sample_is_drawn_for_a_repeat_that_does_not_run(plan_of):
    plan = plan_of(repeats=3, repeats_for=[{"samplers": ["random_under"], "repeats": 1}])
    assert [name for rule, name in plan.jobs if rule == "resample"] == [
        "orders/random_under/repeat0"
    ]


def test_data_counts_by_its_bytes_alone(plan_of):
    before, path = fits(plan_of()), Path("orders.csv")
    os.utime(path, (1, 1))
    assert fits(plan_of()) == before
    path.write_text(path.read_text().replace("gold", "jade", 1))
    os.utime(path, (1, 1))
    assert not fits(plan_of()) & before


def test_a_new_booster_version_refits_that_booster(plan_of, monkeypatch, fresh_fingerprints):
    before, real = fits(plan_of(**STUDY)), fingerprint.metadata.version
    monkeypatch.setattr(
        fingerprint.metadata, "version", lambda name: "99" if name == "catboost" else real(name)
    )
    fresh_fingerprints()
    assert before - fits(plan_of(**STUDY)) == {path for path in before if "/catboost/" in path}


def test_editing_a_users_method_or_what_it_imports(plan_of, fresh_fingerprints):
    def planned(helper):
        Path("own/limits_of_mine.py").write_text(helper)
        fresh_fingerprints()
        entry = {"mine": {"estimator": "own/my_sampler.py:Mine"}}
        return fits(plan_of(samplers=["none", "mine"], sampler_catalogue=entry))

    Path("own").mkdir()
    Path("own/my_sampler.py").write_text("from limits_of_mine import LIMIT\nclass Mine: ...\n")
    before = planned("LIMIT = 1")
    assert planned("# A comment.\nLIMIT = 1") == before
    assert before - planned("LIMIT = 2") == {path for path in before if "/mine/" in path}


@pytest.fixture
def new_outputs_after(plan_of, small_study, tmp_path):
    """Edit a copy of the workflow, and return the outputs that only the edited one plans."""
    copy = tmp_path / "copy"
    shutil.copytree(WORKFLOW / "workflow", copy / "workflow")
    shutil.copytree(WORKFLOW / "resources", copy / "resources", ignore=lambda *_: ["downloads"])
    script = (
        "from hypper.study.config.schema import load_config;"
        "from hypper.study.plan.planner import Plan;"
        f"[print(*job.tasks) for job in Plan(load_config({small_study(**STUDY)})).jobs.values()]"
    )
    before = {output for job in plan_of(**STUDY).jobs.values() for output in job.tasks}

    def edit(name, code="EDITED = True"):
        file = copy / "workflow" / name
        file.write_text(f"{(WORKFLOW / 'workflow' / name).read_text()}\n{code}\n")
        path = {"PYTHONPATH": str(copy / "workflow")}
        planned = subprocess.check_output([sys.executable, "-c", script], env=os.environ | path)
        shutil.copy(WORKFLOW / "workflow" / name, file)
        return set(planned.decode().split()) - before

    return edit


def rules(outputs):
    return {path.split("/")[2] for path in outputs}


def test_editing_our_code_reruns_its_stage_only(new_outputs_after):
    assert rules(new_outputs_after("hypper/report/figures.py")) == {"plot", "report"}
    assert rules(new_outputs_after("scripts/aggregate.py")) == {"aggregate", "plot", "report"}
    refitted = {path for path in new_outputs_after("hypper/samplers/hypper.py") if "train/" in path}
    assert {Path(path).parts[4:6] for path in refitted} == {("resampling", "hypper")}


def test_an_edit_of_the_reader_refits_only_if_the_table_differs(
    plan_of, execute, new_outputs_after
):
    wrapper = """
def read_table(*given, read=read_table):
    from hypper.tables.schema import Note
    table = read(*given)
    {}
    return table
"""
    execute(plan_of(**STUDY), "preprocess")
    note = "table.notes.append(Note.model_construct(text='Reworded.'))"
    reworded = new_outputs_after("hypper/tables/reader.py", wrapper.format(note))
    assert rules(reworded) == {"preprocess", "describe", "aggregate", "plot", "report"}
    cell = "table.features.loc[0, 'amount'] += 1"
    assert "train" in rules(new_outputs_after("hypper/tables/reader.py", wrapper.format(cell)))


def test_running_fewer_folds_keeps_those_that_run(plan_of):
    first = fits(plan_of(folds=4, repeats=2, folds_run=1))
    assert first == {path for path in fits(plan_of(folds=4, repeats=2)) if "-fold0-" in path}
    assert len(first) == 4


def test_max_train_rows_thins_the_training_rows_alone(plan_of, execute, make_orders):
    whole, thin = (store.load(*execute(plan_of(max_train_rows=n), "folds")) for n in (None, 100))
    positive = (make_orders()["returned"] == "yes").to_numpy()
    assert (thin == TRAIN).sum(axis=1).tolist() == [100, 100]
    assert (thin == whole)[(whole != TRAIN) | (thin == TRAIN)].all()
    assert positive[thin[0] == TRAIN].mean() == pytest.approx(positive.mean(), abs=0.015)


def test_the_longest_chain_of_jobs_comes_first(plan_of):
    plan = plan_of(**STUDY)
    urgency = {key: plan.seconds_to_end[job] for key, job in plan.jobs.items()}
    tuned, plain = (f"orders/{name}/repeat0" for name in ("hypper", "random_under"))
    assert urgency["preprocess", "orders"] > urgency["resample", tuned] > urgency["resample", plain]


def test_requests_follow_the_size_of_the_data(plan_of):
    from hypper.study.plan import costs

    small, large = (
        plan_of(datasets=[name]).jobs["train", f"{name}/none/lightgbm/repeat0"]
        for name in ("german", "criteo_full")
    )
    assert costs.memory_mb("train", large.shape) > 5 * costs.memory_mb("train", small.shape)
    assert costs.threads("train", large.shape) > costs.threads("train", small.shape) == 1
    assert large.seconds() > costs.SHORT_JOB_SECONDS > small.seconds()
