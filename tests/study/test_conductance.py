import numpy as np
import pandas as pd
import pytest

import hypper
from hypper.study.cache import store


def by_the_definition(features, labels):
    weights = pd.Series(np.where(labels == 1, 1, labels.sum() / (labels == 0).sum()))
    boundary = 0
    for _, column in features.reset_index(drop=True).items():
        for _, members in weights.groupby(column, observed=True):
            a = members[labels[members.index] == 1].sum()
            boundary += a * (members.sum() - a) / members.sum()
    return boundary / (labels.sum() * features.shape[1])


def test_conductance_of_the_samples_that_ratings_alone_choose(plan_of, execute):
    grid = {"rating": ["R1", "R2"], "alpha": [0, 5], "k": [2], "cumulative": [True]}
    plan = plan_of(
        samplers=["random_under", "hypper"],
        sampler_catalogue={"hypper": {"grid": grid, "params": {"bins": None}}},
    )
    cuts = store.load(*execute(plan, "conductance")).query("fold == 1")
    assert cuts["rating"].tolist() == ["R1+, k = 2", "R2+, k = 2"]

    table, roles = (store.load(*execute(plan, rule)) for rule in ("preprocess", "folds"))
    features, labels = table["features"][roles[1] == 0], table["labels"][roles[1] == 0]
    assert cuts["whole"].tolist() == pytest.approx([by_the_definition(features, labels)] * 2)
    for rating, found in zip(["R1", "R2"], cuts["conductance"], strict=True):
        sampler = hypper.HypperUnderSampler(rating=rating, k=2, cumulative=True, alpha=0, bins=None)
        # Rows that tie at the cut are drawn at random.
        expected = by_the_definition(*sampler.fit_resample(features, labels))
        assert found == pytest.approx(expected, abs=0.005)
    assert cuts["conductance"].iloc[1] < cuts["random"].iloc[1] - 0.03
