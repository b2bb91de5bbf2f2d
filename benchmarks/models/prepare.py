"""Write the two tables of the comparison that need more than reading: `prepare.py [MIRROR]`."""

import sys
from pathlib import Path

import pandas as pd

from hypper.study.cache.locations import DOWNLOADS
from hypper.study.config.schema import load_config
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table
from hypper.tables.sources import fetch

DIED = ["11", "19", "20", "21"]


def read(name: str, mirror: str | None) -> pd.DataFrame:
    entry = load_config({}).dataset_catalogue[name]
    table = read_table(fetch(entry, mirror, DOWNLOADS), ReadOptions(**entry.reading()))
    return table.features.assign(outcome=table.labels == table.positive)


def survivors(stays: pd.DataFrame) -> pd.DataFrame:
    """Those who died cannot be readmitted, which every model would learn."""
    return stays[~stays["discharge_disposition_id"].isin(DIED)]


def with_lead_days(visits: pd.DataFrame) -> pd.DataFrame:
    """The boosters do not subtract dates, and would lose for that alone."""
    booked = visits.pop("ScheduledDay")
    lead = (visits["AppointmentDay"] - booked.dt.normalize()).dt.days
    return visits.assign(lead_days=lead, hour=booked.dt.hour, weekday=booked.dt.day_of_week)


if __name__ == "__main__":
    mirror = sys.argv[1] if sys.argv[1:] else None
    Path(DOWNLOADS).mkdir(parents=True, exist_ok=True)
    for name, change in {"diabetes": survivors, "noshow": with_lead_days}.items():
        change(read(name, mirror)).to_parquet(Path(DOWNLOADS, f"{name}.parquet"), index=False)
