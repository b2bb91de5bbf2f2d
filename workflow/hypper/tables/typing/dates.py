"""Dates and times as people and spreadsheets write them."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.tables.spelling import as_mask, extract, matches

MOMENT = "datetime64[us]"
# The unit of a column of times without a date, which are read as hours.
CLOCK = "h:mm"
BIRTH_NAME = re.compile(r"birth|geburt|\b(born|dob|bday|geb|naiss\w*|nac(imiento)?|nasc\w*)\b")

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_TIME = (
    r"(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<zone_sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
_PARTS = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/. ]) ?"
    r"(?P<second>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(?P<third>\d{1,4})"
    rf"(?:[t ,:]+{_TIME})?$"
)
_ISO = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$"
_MONTH = "(?:" + "|".join(_MONTH_NUMBERS) + ")"
# Further forms, each with its spelling as three parts. A month stands for its first day.
_REWRITES = [
    (rf"^(\d\d?)({_MONTH})(\d{{4}}|\d\d)\b", r"\1-\2-\3"),  # SAS and Stata: 15jun2021
    (rf"^({_MONTH})[-/., ]*((?:19|20)\d\d)$", r"1-\1-\2"),
    (rf"^((?:19|20)\d\d)[-/ ]({_MONTH}|0[1-9]|1[0-2])$", r"\1-\2-1"),
    (r"^(0?[1-9]|1[0-2])[-/]((?:19|20)\d\d)$", r"\2-\1-1"),
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월]$", r"\1-\2-1"),
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日号일] ?", r"\1-\2-\3 "),
    (r" (\d\d?)[时時시] ?(\d\d)[分분](?: ?(\d\d)[秒초])?$", r" \1:\2:\3"),
    (r"^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (rf"^[a-z]{{3}} ({_MONTH}) +(\d\d?) ([\d:]{{8}}) (?:utc )?(\d{{4}})$", r"\1 \2 \4 \3"),
    (r"(\d{4}(?:-\d\d-\d\d)?)[- ](\d\d?)\.(\d\d)\.(\d\d)", r"\1 \2:\3:\4"),  # Db2
    (r"(:\d\d:\d\d),(\d)", r"\1.\2"),
    # An abbreviation names no one offset (CST is Chicago and China), so the time stays local.
    (r"(:\d\d(?:\.\d+)?(?: ?[ap]m)?) [a-z]{1,3}[sde]t$", r"\1"),
    (r"[ :.]+$", ""),
]
_DEFAULT_LAST_YEAR = 2068
# How far ahead two digits may reach, and the gap that may part such years from the present.
_HORIZON, _GAP = 40, 5
_SERIAL_ORIGIN = np.datetime64("1899-12-30", "us")


@dataclass(frozen=True)
class Dates:
    """Texts read both ways, before it is settled whether the day or the month comes first."""

    by_order: dict[bool, np.ndarray]  # keyed by day_first; NaT where the text is no date
    short: np.ndarray  # the texts whose year has two digits

    @classmethod
    def of(cls, text: pa.Array, last_year: int = _DEFAULT_LAST_YEAR) -> "Dates":
        """Read tidy texts, each on its own. Times that state a zone become UTC."""
        iso, short = matches(text, _ISO), np.zeros(len(text), dtype=bool)
        moments = np.empty(len(text), MOMENT)
        plain = pd.Index(text.filter(iso), dtype="str")
        moments[iso] = pd.to_datetime(plain, format="ISO8601", errors="coerce").to_numpy(MOMENT)
        by_order = {True: moments, False: moments.copy()}
        if not iso.all():
            part = extract(_in_three_parts(text.filter(~iso)), _PARTS)
            clock = _time_of_day(part)
            for order, read in by_order.items():
                read[~iso] = _day(part, order, last_year) + clock
            short[~iso] = matches(part["third"], r"^\d\d$") & ~matches(part["first"], r"^\d{4}$")
        return cls(by_order, short)

    def shown_order(self) -> bool | None:
        """Return whether the day comes first, if one order reads more dates than the other."""
        day, month = (np.isnat(self.by_order[order]).sum() for order in (True, False))
        return None if day == month else bool(day < month)

    def ambiguous(self) -> np.ndarray:
        """Mark the dates like 01/02/2024, which depend on the order."""
        day, month = self.by_order[True], self.by_order[False]
        return (day != month) & ~np.isnat(day) & ~np.isnat(month)


def hours(text: pa.Array) -> np.ndarray:
    """Read times such as 22:30, 10:30:00 PM and 2 days 22:30:00 as hours, and others as NaN."""
    part = extract(pc.utf8_lower(text), rf"^(?:(?P<days>\d+) days?,? )?{_TIME}$")
    found = _time_of_day(part) / np.timedelta64(1, "h") + 24 * np.nan_to_num(_number(part["days"]))
    return np.where(matches(part["hour"], "."), found, np.nan)


def last_short_year(years: np.ndarray, past: bool) -> int:
    """Choose the latest year that a column's two-digit years may stand for.

    They lie in the past, unless they run on from the present or all lie in the near future, as
    due dates do. With `past`, as for births, they never lie ahead.
    """
    now = date.today().year
    ahead = np.unique((years - now - 1) % 100 + 1)
    if past or not len(ahead):
        return now
    if ahead[-1] <= _HORIZON:
        return now + int(ahead[-1])
    steps = np.concatenate([[0], ahead, [1000]])
    reach = int(steps[np.argmax(np.diff(steps) > _GAP)])
    return now + reach * (reach <= _HORIZON)


def years_of(moments: np.ndarray) -> np.ndarray:
    """Return the year of each date that is not missing."""
    return moments[~np.isnat(moments)].astype("datetime64[Y]").astype(int) + 1970


def _in_three_parts(text: pa.Array) -> pa.Array:
    text = pc.utf8_lower(text).cast(pa.string())
    if (odd := ~matches(text, _PARTS)).any():
        rewritten = text.filter(odd)
        for form, spelling in _REWRITES:
            rewritten = pc.replace_substring_regex(rewritten, form, spelling)
        text = pc.replace_with_mask(text, odd, rewritten)
    return text


def from_numerals(text: pa.Array) -> np.ndarray:
    """Read 45322 as a spreadsheet's day count and 20240131 as year, month and day."""
    moments = np.full(len(text), np.datetime64("NaT", "us"))
    serial = matches(text, r"^[1-7]\d{4}([.,]\d+)?$")
    days = _number(pc.replace_substring(text.filter(serial), ",", "."))
    moments[serial] = _SERIAL_ORIGIN + np.round(days * 86400).astype("timedelta64[s]")
    packed = matches(text, r"^[12]\d{7}$")
    digits = _number(text.filter(packed))
    moments[packed] = _assemble(digits // 10000, digits // 100 % 100, digits % 100)
    return moments


def _number(text: pa.Array) -> np.ndarray:
    """Convert digits and month names, with NaN for anything else."""
    encoded = text.dictionary_encode()
    values = [
        float(value) if value[:1].isdigit() else _MONTH_NUMBERS.get(value, np.nan)
        for value in encoded.dictionary.to_pylist()
    ]
    return np.array(values, dtype=float)[encoded.indices.to_numpy()]


def _day(part: dict[str, pa.Array], day_first: bool, last_year: int) -> np.ndarray:
    first, second, third = (_number(part[name]) for name in ("first", "second", "third"))
    lengths = [pc.binary_length(part[name]).to_numpy() for name in ("first", "second", "third")]
    named_first, named_second = (matches(part[name], "^[a-z]") for name in ("first", "second"))
    year_first = (lengths[0] == 4) & ~named_first
    dotted = as_mask(pc.equal(part["mark"], "."))
    # Nobody writes the month first with dots.
    month_first = named_first | (~named_second & ~year_first & ~dotted & (not day_first))
    short_year = last_year - (last_year - third) % 100
    year = np.where(year_first, first, np.where(lengths[2] == 4, third, short_year))
    # Version numbers (1.2.10) and digits between spaces are not dates.
    padded = (lengths[0] == 2) & (lengths[1] == 2)
    has_year = year_first | (lengths[2] == 4) | ((lengths[2] == 2) & (padded | ~dotted))
    spaced = as_mask(pc.equal(part["mark"], " ")) & ~named_first & ~named_second
    year[~has_year | spaced | (named_first & named_second)] = np.nan
    day = np.where(year_first, third, np.where(month_first, second, first))
    return _assemble(year, np.where(month_first, first, second), day)


def _assemble(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    valid = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(int).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + np.where(valid, day - 1, 0).astype("timedelta64[D]")
    valid &= days.astype("datetime64[M]") == months
    return np.where(valid, days.astype(MOMENT), np.datetime64("NaT", "us"))


def _time_of_day(part: dict[str, pa.Array]) -> np.ndarray:
    hour, minute, seconds, zone_hour, zone_minute = (
        np.nan_to_num(_number(part[name]))
        for name in ("hour", "minute", "seconds", "zone_hour", "zone_minute")
    )
    valid = hour <= 24
    hour = np.where(matches(part["half"], "m"), hour % 12 + 12 * matches(part["half"], "p"), hour)
    zone = (zone_hour * 60 + zone_minute) * np.where(matches(part["zone_sign"], "-"), -1, 1)
    clock = np.round(((hour * 60 + minute - zone) * 60 + seconds) * 1e6).astype("timedelta64[us]")
    return np.where(valid, clock, np.timedelta64("NaT", "us"))
