"""Which columns are numbers, dates, booleans or codes, and what their values are."""

import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError

nan = np.nan


def values(table):
    return table.features.iloc[:, 0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "+2", "-.5", "1E3", "2.5e-2", "3."], [1.5, 2, -0.5, 1000, 0.025, 3]),
        (["1,5", "1.234,5", "1.234", "-2"], [1.5, 1234.5, 1234, -2]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1\xa0234,5", "2\u202f000", "3 000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["12.5", "12,75", "3.25"], [12.5, 12.75, 3.25]),
        (["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12]),
        (["$1,200.50", "-$3", "($4)", "$-5", "6"], [1200.5, -3, -4, -5, 6]),
        (["1,5 €", "2 €"], [1.5, 2]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["250g", "1200g"], [250, 1200]),
        (["1.82m", "1.6 m"], [1.82, 1.6]),
        (["64GB", "128 GB"], [64, 128]),
        ([" $51.48 ", " $-   ", "$ -"], [51.48, 0, 0]),
        (["1,5 €", " -   € "], [1.5, 0]),
        (["51.48元", "7元"], [51.48, 7]),
        (["Rs. 1,200.50", "Rs. 3"], [1200.5, 3]),
        (["1 month", "32 months", "2 Months", "3 month(s)"], [1, 32, 2, 3]),
        (["1 Jahr", "2 Jahre", "3 Jahre"], [1, 2, 3]),
        (["7%", "12.5 %", "0.5"], [0.07, 0.125, 0.5]),
        (["1", "n/a", "NA", "", "-", "#DIV/0!", "inf", "NaN", "?"], [1] + [nan] * 8),
    ],
)
def test_numbers(read_column, cells, expected):
    np.testing.assert_array_equal(values(read_column(cells)), expected)


@pytest.mark.parametrize("seed", range(3))
def test_floats_are_read_exactly(read_column, seed):
    random = np.random.default_rng(seed)
    numbers = (random.normal(size=300) * 10.0 ** random.integers(-30, 30, 300)).tolist()
    assert values(read_column(map(repr, numbers))).tolist() == numbers


def test_whole_numbers_are_integers_however_written(read_column):
    assert values(read_column(["12.0", "3.0"])).dtype == np.int64


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ["007", "7", "12"]),
        ("x", ["12345678901234567", "12345678901234568"]),
        ("store_id", ["1", "20"]),
        ("ZIP", ["10001", "94110"]),
        ("regionCode", ["1", "20"]),
        ("x", ["A11", "A12"]),
        ("x", ["3G", "4G"]),
        ("x", ["2", "3", "4", "5+"]),
        ("x", ["0-4", "5-9", "10-14"]),
        ("x", ["1.2.10", "1.3.11"]),
        ("x", ["1 kg", "2 lb", "3 kg", "4 lb"]),
        ("x", ["NA", "None", "null"]),
        ("x", ["10:30", "11:45"]),
    ],
)
def test_codes_stay_as_typed(read_column, name, cells):
    column = values(read_column(cells, name))
    assert (column.dtype.name, column.tolist()) == ("category", cells)


@pytest.mark.parametrize("name", ["paid", "humid", "valid"])
def test_a_name_that_merely_ends_in_id(read_column, name):
    assert values(read_column(["1", "20"], name)).dtype == np.int64


def test_a_typing_mistake_is_missing_and_reported(read_column):
    table = read_column([*range(40), "about 5"])
    assert values(table).isna().tolist() == [False] * 40 + [True]
    assert "'about 5' on line 42" in table.notes[0].text


def test_ambiguous_number(read, read_column):
    with pytest.raises(UserError, match=r"'1,234' on line 3 .*--decimal"):
        read_column(["5", "1,234"], mark=";")
    assert values(read_column(["5", "1,234"], mark=";", decimal=",")).tolist() == [5, 1.234]
    assert values(read_column(["5", "1,234"], mark=";", decimal=".")).tolist() == [5, 1234]
    assert values(read_column(["5", "1.234"])).tolist() == [5, 1.234]
    assert values(read("a;b;y\n1.234;0,5;0\n5;1;1\n")).tolist() == [1234, 5]


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%m/%d/%y"),
        *("%d %B %Y", "%b %d, %Y", "%a, %d %b %Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f", "%Y-%m"),
        *("%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:%SZ"),
        *("%d%b%Y", "%d%b%Y:%H:%M:%S", "%b-%Y", "%B %Y", "%m/%Y", "%Y/%m", "%Y%m%dT%H%M%S"),
        *("%Y年%m月%d日", "%Y年%m月%d日 %H时%M分", "%Y년 %m월", "%a %b %d %H:%M:%S %Y"),
    ],
)
def test_dates_agree_with_pandas(read_column, pattern):
    seconds = np.random.default_rng(0).uniform(1e8, 1.7e9, 200).round(3)
    cells = pd.to_datetime(seconds, unit="s").strftime(pattern)
    assert values(read_column(cells)).tolist() == pd.to_datetime(cells, format=pattern).tolist()


def test_zones_become_utc(read_column):
    column = values(read_column(["2024-03-01T00:30+01:00", "2024-03-01 10:00:00 -0530"]))
    assert column.astype(str).tolist() == ["2024-02-29 23:30:00", "2024-03-01 15:30:00"]


def test_day_counts_are_dates_in_a_column_named_so(read_column):
    assert values(read_column(["45322", "45323"], "order date"))[0] == pd.Timestamp("2024-01-31")
    assert values(read_column(["45322", "45323"], "validToDate")).dtype.kind == "M"
    for name in ("updates", "spend_to_date", "YearToDate", "balance at due date"):
        assert values(read_column(["45322", "45323"], name)).dtype == np.int64


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [("x", -87, -28), ("x", -96, -2), ("x", -30, 12), ("x", 10, 30), ("dob", -95, -70)],
)
def test_two_digit_years(read_column, name, first, last):
    years = [pd.Timestamp.now().year + offset for offset in range(first, last + 1)]
    table = read_column([f"15-Jun-{year % 100:02}" for year in years], name)
    assert values(table).dt.year.tolist() == years
    assert f"{years[0]} to {years[-1]}" in table.notes[0].text


def test_one_leading_zero_makes_no_code(read_column):
    assert values(read_column([*range(60), "05"])).tolist() == [*range(60), 5]
    assert values(read_column([*range(10001, 10200), "01234"])).dtype == "category"


def test_a_column_of_lists_does_not_set_the_decimal_mark(read):
    text = 'salary,stores,y\n"20,041","1,2",0\n"31,500",3,1\n'
    assert values(read(text)).tolist() == [20041, 31500]
    with pytest.raises(UserError, match="--decimal"):
        read("kg,price,y\n" + "".join(f'"1,234","{i},5",{i % 2}\n' for i in range(30)))


def test_day_or_month_first(read, read_column):
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(UserError, match=r"'01/02/2024' on line 3 .*--day-first"):
        read_column(cells)
    assert values(read_column(cells, day_first=True))[1].month == 2
    assert values(read_column(cells, day_first=False))[1].month == 1
    assert values(read("a,b,y\n01/02/2024,13/01/2024,0\n01/03/2024,,1\n"))[0].month == 2
    with pytest.raises(UserError, match="'01/31/2024' on line 4 has its day and month the other"):
        read_column(["31/01/2024", "30/01/2024", "01/31/2024"])


def test_an_impossible_date_is_missing(read_column):
    column = values(read_column([*(f"{day}/01/2023" for day in range(1, 30)), "29/02/2023"]))
    assert column.isna().tolist() == [False] * 29 + [True]


def test_booleans(read_column):
    assert values(read_column(["TRUE", "false "])).dtype == bool
    assert values(read_column(["True", "", "False"])).tolist() == [True, pd.NA, False]
    assert values(read_column(["yes", "N"], types={"x": "boolean"})).tolist() == [True, False]


def test_spellings_merge_and_are_reported(read_column):
    cells = ["New York"] * 3 + ["new  york", " NEW YORK", "Ｎｅｗ York.", "web"]
    table = read_column(cells)
    assert values(table).tolist() == ["New York"] * 6 + ["web"]
    assert "'new  york' as 'New York'" in table.notes[0].text
    assert values(read_column(cells, merge_spellings=False)).nunique() == 5


def test_overrides(read_column):
    assert values(read_column(["007", "7"], types={"X": "number"})).tolist() == [7, 7]
    assert values(read_column(["1", "2"], default_type="category")).tolist() == ["1", "2"]
    assert values(read_column(["20240131"] * 2, types={"x": "date"}))[0].day == 31
    assert values(read_column(["-1", "2"], missing=[-1])).isna().tolist() == [True, False]
    with pytest.raises(UserError, match="'a' on line 2 is not a number"):
        read_column(["a", "b"], types={"x": "number"})


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31 22:30:05,250",
        "2024-01-31-22.30.05.250000",
        "31/01/2024 22.30.05.25",
        "Jan 31, 2024 10:30:05.25 PM PST",
        "2024-01-31 22:30:05.25 CET",
    ],
)
def test_timestamps_of_logs_and_databases(read_column, cell):
    read = values(read_column([cell, "0000-00-00 00:00:00"]))
    assert read.tolist() == [pd.Timestamp("2024-01-31 22:30:05.25"), pd.NaT]


@pytest.mark.parametrize(
    ("form", "kind"), [("V{}", "category"), ("851{}A", "category"), ("{}K", "number")]
)
def test_codes_with_letters_among_digits_are_kept(read_column, form, kind):
    cells = [*range(100, 400), *map(form.format, range(10, 20))]
    assert read_column(cells).schema.kinds["x"] == kind
