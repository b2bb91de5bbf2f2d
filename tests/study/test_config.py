import pytest

from hypper.errors import UserError
from hypper.study.cache.locations import WORKFLOW
from hypper.study.config.building import settings_of
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.config.variants import sampler_spec
from hypper.study.plan.checks import check_pending


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"repeets": 2}, ["'repeets'", "Did you mean 'repeats'", "folds"]),
        ({"samplers": ["tomeck"]}, ["samplers", "'tomeck'", "tomek", "enn"]),
        ({"classifiers": ["xgboost"]}, ["classifiers", "lightgbm, catboost"]),
        ({"datasets": ["germn"]}, ["datasets", "'german'"]),
        ({"betas": [0.3, 1.5]}, ["betas", "above 0 up to 1", "1.5"]),
        ({"repeats_for": [{"repeats": 1, "dataset": ["orders"]}]}, ["repeats_for", "'datasets'"]),
        ({"repeats_for": [{"repeats": 1, "samplers": ["tomeck"]}]}, ["repeats_for", "'tomek'"]),
        ({"repeats_for": [{"datasets": ["orders"]}]}, ["repeats_for.repeats", "required"]),
        ({"repeats_for": [{"repeats": 0}]}, ["nothing to compare"]),
        ({"folds": 1}, ["folds", "2"]),
        ({"samplers": None}, ["samplers", "list"]),
        ({"samplers": []}, ["nothing to compare"]),
        ({"metrics": ["accuracy"]}, ["metrics", "auroc"]),
        ({"threshold": {"recall": 0.5}}, ["threshold", "precision, miss_cost"]),
        ({"sampler_catalogue": {"hypper": {"gird": {}}}}, ["sampler_catalogue.hypper", "'grid'"]),
        ({"sampler_catalogue": {"hypper": {"grid": {"k": 3}}}}, ["hypper.grid.k", "list"]),
        ({"samplers": ["mine"], "sampler_catalogue": {"mine": {}}}, ["mine", "estimator"]),
        (
            {"samplers": ["mine"], "sampler_catalogue": {"mine": {"estimator": "no_such:Sampler"}}},
            ["cannot import no_such:Sampler"],
        ),
        (
            {"sampler_catalogue": {"random_under": {"params": {"replace_": True}}}},
            ["replace_", "sampling_strategy"],
        ),
        (
            {"dataset_catalogue": {"orders": {"path": "orders.csv", "target": "returnd"}}},
            ["dataset_catalogue.orders", "'returned'"],
        ),
        (
            {"dataset_catalogue": {"orders": {"path": "lost.csv", "target": "returned"}}},
            ["dataset_catalogue.orders", "lost.csv"],
        ),
    ],
)
def test_a_mistake_gets_one_short_message(plan_of, change, words):
    with pytest.raises(UserError) as raised:
        check_pending(plan_of(**change))
    message = str(raised.value)
    assert [word for word in words if word not in message] == []
    assert "\n" not in message


def test_a_field_is_replaced_whole_and_the_others_stay():
    entry = load_config({"classifier_catalogue": {"catboost": {"params": {}}}})
    catboost = entry.classifier_catalogue["catboost"]
    assert (catboost.params, catboost.shortlist_with) == ({}, "lightgbm")


def test_a_users_file_inherits_nothing_from_a_dataset_of_the_same_name():
    given = {"dataset_catalogue": {"german": {"path": "mine.csv", "target": "y"}}}
    german = load_config(given).dataset_catalogue["german"]
    assert (german.url, german.drop, german.positive, german.screen) == (None, [], None, True)


def test_numbers_that_arrive_as_text():
    params = {"learning_rate": "1e-3", "depth": "4", "flag": "False", "mode": "007"}
    config = load_config({"classifier_catalogue": {"catboost": {"params": params}}})
    assert config.classifier_catalogue["catboost"].params == {
        "learning_rate": 0.001,
        "depth": 4,
        "flag": False,
        "mode": "007",
    }


def test_the_random_control_has_as_many_draws_as_the_papers_grid():
    config = load_config({})
    sizes = [len(settings_of(sampler_spec(config, name))) for name in ("hypper", "random_best")]
    assert sizes == [60, 60]


def test_the_fast_paper_config_differs_only_in_the_shortlist():
    paper, fast = (read_yaml(WORKFLOW / f"config/{name}.yaml") for name in ("paper", "paper-fast"))
    assert paper["shortlist"] is None
    assert fast == paper | {"shortlist": load_config({}).shortlist}
