"""What the reader finds for the folds, and the leaks that give most positives away."""

import numpy as np
import pandas as pd
import pytest

ROWS = 1200
RANDOM = np.random.default_rng(0)
Y = RANDOM.random(ROWS) < 0.12
CUSTOMER = RANDOM.integers(150, size=ROWS)
BAD_CUSTOMER = (RANDOM.random(150) < 0.15)[CUSTOMER]
INCOME = RANDOM.normal(5e4, 1e4, 150).round(2)[CUSTOMER]
CHANCE = RANDOM.random(ROWS)


def days(first, span):
    offsets = np.random.default_rng(span).integers(span, size=ROWS)
    return pd.Series(pd.Timestamp(first) + pd.to_timedelta(offsets, "D"))


def cycle(*values):
    return np.resize(values, ROWS)


@pytest.fixture
def table_with(read):
    def table_with(columns, **options):
        rng = np.random.default_rng(1)
        plain = {"shop": rng.choice(["web", "mall"], ROWS), "kg": rng.random(ROWS).round(4), "y": Y}
        return read(pd.DataFrame(plain | columns).to_csv(index=False), **options)

    return table_with


RECENT = days("2023-01-01", 500)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"VehYear": cycle(2004, 2005), "PurchDate": RECENT}, "PurchDate"),
        ({"release_year": cycle(2019, 2020), "date_added": RECENT}, "date_added"),
        ({"opened": days("2015-01-01", 3000), "kiedy": RECENT}, "kiedy"),
        ({"ship_date": days("2023-01-01", 400), "ordered": RECENT.mask(CHANCE < 0.1)}, "ordered"),
        ({"Make": cycle("VW", "Kia", "BMW"), "Year": cycle(1994, 1995)}, "Year"),
        ({"claim_year": cycle(*range(1995, 2020))}, "claim_year"),
        ({"period": cycle("2023-Q4", "2024-Q1")}, "period"),
        ({"month": cycle(202311, 202312, 202401)}, "month"),
        ({"created_at": 1_700_000_000 + CUSTOMER}, "created_at"),
        ({"sales": 45_000 + CUSTOMER, "ordered": 45_000 + CUSTOMER}, "ordered"),
        ({"Model": cycle("Golf", "Rio", "X1"), "Year": cycle(2014, 2015)}, None),
        ({"YearBuilt": cycle(2014, 2015), "month": cycle(1, 2, 3)}, None),
        ({"dateOfBirth": RECENT, "card_expiry": RECENT, "last_login": RECENT}, None),
        ({"DUEDATE": RECENT, "lastlogin": RECENT, "datehired": RECENT, "update": RECENT}, None),
        ({"fecha_nac": RECENT, "data_di_nascita": RECENT, "earliest_cr_line": RECENT}, None),
        ({"arrival_date_year": cycle(2015, 2016, 2017)}, "arrival_date_year"),
        ({"column_3": days("1940-01-01", 20_000)}, None),
        ({"date": RECENT.where(np.where(Y, 0.4, 0.02) > CHANCE)}, None),
        ({"year": np.where(Y, 2023, cycle(2023, 2024))}, None),
    ],
)
def test_the_time_of_a_row(table_with, columns, expected):
    table = table_with(columns)
    assert getattr(table.times, "name", None) == expected
    assert expected is None or (expected in table.features and table.times.notna().all())


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"customer_id": CUSTOMER}, "customer_id"),
        ({"spend_per_user": INCOME, "customer": CUSTOMER}, "customer"),
        ({"account": INCOME}, None),
        ({"genres": [f"g{i % 12}, h{i // 12}" for i in CUSTOMER], "y": BAD_CUSTOMER}, None),
        ({"PatientId": CUSTOMER + 0.5 * (CHANCE < 0.003)}, "PatientId"),
        ({"length": np.where(CUSTOMER < 40, "1 season", CUSTOMER), "y": CUSTOMER < 60}, None),
        ({"buyer_id": CUSTOMER}, "buyer_id"),
        ({"Device": [f"D{i}" for i in CUSTOMER]}, "Device"),
        ({"PatientNbr": CUSTOMER, "y": BAD_CUSTOMER}, "PatientNbr"),
        ({"income": INCOME, "y": BAD_CUSTOMER ^ (CHANCE < 0.01)}, "income"),
        ({"income": INCOME, "y": (INCOME > 6e4) ^ (CHANCE < 0.01)}, None),
        ({"city": [f"C{i}" for i in CUSTOMER], "y": BAD_CUSTOMER ^ (CHANCE < 0.01)}, None),
        ({"product_id": CUSTOMER, "MGR_ID": CUSTOMER, "customer_zip": CUSTOMER}, None),
        ({"device": cycle("phone", "tablet"), "customer_id": range(ROWS)}, None),
    ],
)
def test_a_repeating_customer(table_with, columns, expected):
    assert getattr(table_with(columns).entities, "name", None) == expected


@pytest.mark.parametrize(
    "options", [{"auto_time": False, "auto_group": False}, {"screen": False}, {"group": "shop"}]
)
def test_the_search_can_be_turned_off(table_with, options):
    table = table_with({"customer_id": CUSTOMER, "date": RECENT}, **options)
    assert table.times is None
    assert table.entities is None


def test_copies_are_not_natural_repeats_nor_customers(table_with):
    rows = np.arange(ROWS) % 800
    table = table_with({"shop": CUSTOMER[rows], "kg": CHANCE[rows], "y": Y[rows]})
    assert pd.factorize(table.copies)[0].tolist() == rows.tolist()
    assert table.entities is None
    assert table_with({"kg": cycle(1, 2, 3)}).copies is None


MARKED = Y & (CHANCE < 0.7)


@pytest.mark.parametrize(
    ("values", "is_leak"),
    [
        (np.where(MARKED, INCOME, np.nan), True),
        (np.where(MARKED | (CHANCE > 0.99), INCOME, np.nan), True),
        (np.where(MARKED, INCOME, 0), True),
        (np.where(MARKED, np.nan, INCOME), True),
        (np.where(MARKED, "refunded", cycle("open", "sent", "paid")), True),
        (np.where(MARKED, cycle("late", "broken", "wrong"), "none"), True),
        (np.where(Y & (CHANCE < 0.3), INCOME, np.nan), False),
        (np.where(MARKED | (CHANCE > 0.95), "risky", "safe"), False),
    ],
)
def test_a_column_that_gives_most_positives_away(table_with, values, is_leak):
    assert ("x" not in table_with({"x": values}).features) == is_leak
    assert "x" in table_with({"x": values}, keep=["x"]).features


def test_amounts_ranks_and_times_are_no_identifiers(table_with):
    distinct = np.random.default_rng(2).permutation(ROWS)
    times = pd.to_datetime(distinct * 61, unit="s").strftime("%H:%M:%S")
    columns = {"balance_account": 200_000 + 7 * distinct, "sales_rank": distinct, "called": times}
    table = table_with(columns | {"account": 200_000 + 7 * distinct})
    assert list(table.features) == ["shop", "kg", *columns]
