from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from hypper.frames.conform import TrainingColumns
from hypper.frames.quantities import as_numbers
from hypper.graph.encoding import encode_column

LONG = 2**60
WARSAW = pd.to_datetime(["2024-01-01 00:00", "2024-01-01 01:00"]).tz_localize("Europe/Warsaw")


def codes(training, new, bins, conform):
    training, new = pd.Series(training, name="c"), pd.Series(new, name="c")
    if conform:
        new = TrainingColumns(training.to_frame()).conform(new.to_frame())["c"]
    return encode_column(training, bins)[0].encode(new).tolist()


@pytest.mark.parametrize("conform", [False, True])
@pytest.mark.parametrize(
    ("training", "new", "bins", "expected"),
    [
        ([False, True], [1, 0], 16, [1, 0]),
        ([False, True, None], ["TRUE", " n", "", "1.0", None], 16, [1, 0, 2, 1, 2]),
        ([False, False], [1, 0], 16, [1, 0]),
        (["no", "yes"], [True, False], 16, [1, 0]),
        (["N", "Y"], ["1", "0", "?"], 16, [1, 0, 2]),
        (["F", "M"], [0, 1], 16, [2, 2]),
        (["FALSE", "TRUE", "unknown"], [True], 16, [1]),
        ([0, 1], ["true", "False"], 16, [1, 0]),
        (pd.Categorical([7, 8, None]), ["8", "7.0", "x", "007", "nan"], 16, [1, 0, 3, 0, 2]),
        (["007", "8", "A", None], [8.0, 7.0, np.nan, 9.0], 16, [1, 0, 3, 4]),
        (["007", "8"], ["7", "8.0", "08"], 16, [2, 1, 2]),
        (["02134", "10001", "SW1"], ["2134", "2134.0", "W1", 2134], 16, [0, 0, 3, 0]),
        (["7.0", "8", "8.0"], ["7", "8", "8.0"], 16, [0, 1, 2]),
        (pd.to_timedelta(["1h"]), [None], 16, [1]),
        (["007", "7", "8"], pd.Categorical([8, 8, 8], categories=[7, 8]), 16, [2, 2, 2]),
        ([*map(str, range(1000, 2500)), "x"], [1001.0, 5.0], 16, [1, 1501]),
        (pd.Categorical([LONG, LONG + 1]), [str(LONG + 1), str(LONG + 2)], 16, [1, 2]),
        ([LONG, LONG + 1], [str(LONG + 1), None], None, [1, 2]),
        ([Decimal("0.1"), Decimal("0.2")], [0.2, 0.1], None, [1, 0]),
        (np.float32([0.1, 0.7]), ["0.7", "0.1"], None, [1, 0]),
        (pd.cut([1, 3], [0, 2, 4]), ["(2, 4]"], 16, [1]),
        (["2024-01-01", "2024-01-02"], pd.to_datetime(["2024-01-02"]), 16, [1]),
        ([date(2024, 1, 1), date(2024, 1, 2)], ["2024-01-02", "2024-01-01"], None, [1, 0]),
        (WARSAW, ["2023-12-31T23:00Z", "2024-01-01 02:00+02:00"], 16, [0, 1]),
        (WARSAW.tz_localize(None).as_unit("ns"), ["9999-12-31"], 16, [1]),
        (WARSAW, [np.nan], 16, [2]),
        (pd.to_timedelta(["1h", "2h"]), ["60min", "PT2H", "1:00:00"], 16, [0, 1, 0]),
        ([np.nan, np.nan], ["a", None], 16, [1, 0]),
        ([["a"], ["a", "b"]], [np.array(["a"]), ["c"]], 16, [1, 2]),
    ],
)
def test_a_value_in_another_type_keeps_its_code(training, new, bins, expected, conform):
    assert codes(training, new, bins, conform) == expected


@pytest.mark.parametrize("conform", [False, True])
@pytest.mark.parametrize(
    ("training", "new", "cause"),
    [
        ([False, True], [2], "boolean"),
        (["F", "M"], [True], "such as 'F'"),
        (["007", "7"], [7], r"any of training's \['007', '7'\]"),
        (pd.Categorical([LONG, LONG + 1]), [LONG, np.nan], "too long for a float"),
        (pd.Categorical([2**24, 2**24 + 1]), np.float32([2**24 + 1]), "too long for a float"),
        (["01/02/2024"], pd.to_datetime(["2024-02-01"]), "such as '01/02/2024'"),
        ([1.5, 2.5], ["1,500"], "plain number"),
        ([1.5, 2.5], WARSAW, "number is expected"),
        (WARSAW, ["2024-01-01"], "had a time zone"),
        (WARSAW.tz_localize(None), WARSAW, "had no time zone"),
        (WARSAW.tz_localize(None), [20240101], "ISO 8601"),
        (pd.to_timedelta(["1h"]), ["90"], "unit"),
    ],
)
def test_an_ambiguous_value_is_refused(training, new, cause, conform):
    with pytest.raises(ValueError, match=f"Column 'c' holds .*{cause}"):
        codes(training, new, 16, conform)


def test_none_stays_none_for_encoders_that_tell_it_from_nan():
    training = pd.DataFrame({"c": ["a", None]}, dtype=object)
    new = pd.DataFrame({"c": [np.nan, "a"]})
    assert TrainingColumns(training).conform(new)["c"].tolist() == [None, "a"]


def test_a_time_is_the_same_number_in_every_unit():
    ticks = np.random.default_rng(0).integers(1.6e12, 1.8e12, 500)
    times = pd.Series(ticks.astype("datetime64[ms]"))
    for unit in ("ms", "us", "ns"):
        assert as_numbers(times.dt.as_unit(unit)).tolist() == (ticks / 1000).tolist()
