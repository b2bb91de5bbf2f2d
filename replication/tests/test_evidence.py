import numpy as np
import pandas as pd
import pytest

from paper_claims.evidence import (
    FAILS,
    HOLDS,
    NOT_RUN,
    PAIRING,
    UNCLEAR,
    Claim,
    Finding,
    Judge,
)

JUDGE = Judge(test_ratio=1 / 6, alpha=0.05)
# Four folds around a mean, with s = 0.01: the margin is 3.1824 · 0.01 · √(1/4 + 1/6) = 0.020543.
SPREAD = 0.01 * np.sqrt(0.75) * np.array([1, -1, 1, -1])


def differences(**means):
    rows = [
        ("lightgbm", dataset, 0, fold, mean + noise)
        for dataset, mean in means.items()
        for fold, noise in enumerate(SPREAD)
    ]
    return {"a − b": pd.DataFrame(rows, columns=[*PAIRING, "lead"]).set_index(PAIRING)["lead"]}


def test_the_mean_over_datasets_worked_on_paper():
    # The margin of two independent datasets is 0.020543 / √2 = 0.014526.
    found = JUDGE.on_average("", differences(x=0.1, y=0.0))
    assert found.figure == "+0.050 (+0.035 to +0.065), 1↑ 0↓ of 2"


@pytest.mark.parametrize(
    ("means", "on_average", "everywhere"),
    [
        ({"x": 0.1, "y": 0.021}, HOLDS, HOLDS),
        ({"x": 0.1, "y": 0.02}, HOLDS, UNCLEAR),
        ({"x": 0.3, "y": -0.1}, HOLDS, FAILS),
        ({"x": 0.01, "y": 0.01}, UNCLEAR, UNCLEAR),
        ({"x": -0.02, "y": -0.02}, FAILS, FAILS),
        # Alone, y would be against the claim; as one of three it may be luck.
        ({"x": 0.02, "y": -0.021, "z": 0.02}, UNCLEAR, UNCLEAR),
        ({}, NOT_RUN, NOT_RUN),
    ],
)
def test_verdicts(means, on_average, everywhere):
    assert JUDGE.on_average("", differences(**means)).verdict == on_average
    assert JUDGE.everywhere("", differences(**means)).verdict == everywhere


def test_more_on_some_datasets():
    leads = differences(x=0.1, y=0.05)
    assert JUDGE.more_on("", leads, ["x"]).figure == "+0.050 (+0.021 to +0.079)"
    verdicts = [JUDGE.more_on("", leads, some).verdict for some in (["x"], ["y"], ["x", "y"])]
    assert verdicts == [HOLDS, FAILS, NOT_RUN]


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([HOLDS, HOLDS], HOLDS),
        ([HOLDS, UNCLEAR], UNCLEAR),
        ([HOLDS, NOT_RUN], UNCLEAR),
        ([HOLDS, FAILS, NOT_RUN], FAILS),
        ([NOT_RUN], NOT_RUN),
    ],
)
def test_a_claim_needs_all_its_parts_and_no_control(parts, verdict):
    claim = Claim("", [Finding("", each) for each in parts], [Finding("", FAILS)])
    assert claim.verdict == verdict
