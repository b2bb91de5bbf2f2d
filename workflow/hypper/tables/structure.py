"""What ties a table's rows together: their time, a repeating customer, and copies.

Random folds put related rows on both sides of a split, and so promise a score that new rows will
not reach. A date's values seldom tell an order from a birth, nor a customer's from a city's, so
names decide where they can.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from hypper.graph.examples import Examples
from hypper.tables.schema import Note
from hypper.tables.spelling import words
from hypper.tables.typing.dates import BIRTH_NAME
from hypper.tables.typing.screening import NUMBER_WORDS
from hypper.text import counted

_PERIOD_WORDS = (
    r"year|yr|fy|jahr|a[nñ]o|anno|ann[ée]e|rok|month|quarter|week|period|day|date|dt|datum|fecha"
    r"|datetime|time|timestamp|ts|yyyymm(dd)?|yearmonth"
)
_EVENT_WORDS = (
    r"(order|purch|trans|txn|claim|incident|accident|event|visit|appoint|admi[st]|appl|book|sale"
    r"|sold|invoice|issue|report|record|creat|submi|observ|snapshot|survey|inspect|request|arriv)\w*"
    r"|added|fiscal|financial|calendar|academic|tax|policy|underwriting|loan|loss|signup"
)
_PERIOD = re.compile(rf"\b({_PERIOD_WORDS})\b")
_EVENT = re.compile(rf"{_EVENT_WORDS}|{_PERIOD_WORDS}|of|at|on|id|key")
_JOINED = re.compile(r"(?<=\w)(?<!up)(?=date\b)|(?<=\bdate)(?!time)\B|(?<=\blast)\B")  # DUEDATE
# These date a person or a thing, a deadline, or what followed the outcome.
_OTHER_TIME = re.compile(
    rf"{BIRTH_NAME.pattern}|expir|\b(since|built|made|hired?|exp|due|earliest"
    r"|end|ended|until|valid|last|latest|next|prev|previous|first|paid|left|exit|death|died"
    r"|(manufact|construct|releas|launch|publi|found|establish|graduat|licen|matur|renew|deadline"
    r"|warrant|updat|modif|export|extract|clos|resol|settl|cancel|churn|terminat|refund|return"
    r"|chargeback|default)\w*)\b"
)
# 2024, 202401, 20240131, FY2024, 2024-Q1, 2023/24, Unix time, or a spreadsheet's count of days.
_PERIOD_VALUE = r"(?i)(FY ?)?(19|20)\d\d([-/ ]?([QH]\d|W?\d\d(\d\d)?))?|1\d{9}(\d{3})?|4\d{4}"
_PAST_TENSE = re.compile(r"ed( at| on)?$")
_LEAST_FILLED = 0.75
# Dates that span more are likelier those of births or buildings than of rows.
_MOST_YEARS = 15
# Each class needs this many rows before some time, and as many from it on.
_FEWEST_IN_PERIOD = 5

_ID_WORDS = rf"{NUMBER_WORDS}|id|code|hash|uuid|guid|token|name|email|address"
_ENTITY = re.compile(
    r"(?P<prefix>.* )?(customer|cust|client|kunden?|cliente|user|patient|member"
    r"|subscriber|account|acct|person|employee|emp|student|subject|participant|applicant|borrower"
    r"|claimant|donor|guest|passenger|player|driver|visitor|household|(policy|card) ?holder|policy"
    r"|buyer|shopper|respondent|mrn|card|device|machine|sensor|serial|session|cookie|e ?mail"
    rf"|phone|ip|imei|msisdn|vin|uid) ?(?P<id>{_ID_WORDS})?"
)
_ORDINARY = re.compile(
    r"\b(city|town|zip\w*|post\w*|country|county|state|region|district|product|item|sku|brand|model"
    r"|price|manager|mgr|agent|store|shop|branch|merchant|supplier|category|type|role|title)\b"
)
_FEWEST_ENTITIES = 30
_FEWEST_RARE_ENTITIES = 8
_LEAST_REPEATS = 0.05
_STRAY_FRACTIONS = 0.01
# A value that more of the rows have, such as "guest" or 0, is no one customer.
_LARGEST_SHARE = 0.1
# The labels of one value's rows must be this much more alike than those of neighbouring values.
_LEAST_LIKENESS = 0.7


def find_time(features: pd.DataFrame, classes: np.ndarray, notes: list[Note]) -> pd.Series | None:
    """Return the column that says when each row happened. A gap becomes the earliest time."""
    found = []
    # Beside a make and a model, a bare year is the model's.
    has_model = "model" in map(words, features)
    for name, values in features.items():
        spelt, is_date = _JOINED.sub(" ", words(str(name))), values.dtype.kind == "M"
        is_event = all(map(_EVENT.fullmatch, spelt.split(" ")))
        times = values if is_date else as_periods(values) if is_event else None
        if times is None or _OTHER_TIME.search(spelt) or not _can_order(times, classes):
            continue
        early, late = times.quantile([0.05, 0.95])
        years = (late - early).days / 365 if is_date else late - early if late < 3000 else 0
        is_vague = not is_event or (not is_date and _PERIOD.fullmatch(spelt))
        if is_vague and (years > _MOST_YEARS or (is_event and has_model)):
            continue
        # What happened to the rows' customers or things is spread wider than the rows themselves.
        found.append(((not is_event, not is_date, years), times))
    if not found:
        return None
    times = min(found, key=lambda pair: pair[0])[1]
    gaps = times.isna().sum()
    text = (
        "It seems to say when each row happened, so where the rows allow, models are scored on "
        "later ones than they learnt from"
        f"{f', and always learn from the {gaps:,} without it' * bool(gaps)}. "
        "--time names another column, and --no-time turns this off."
    )
    notes.append(Note(level="info", column=str(times.name), text=text))
    return times.fillna(times.min())


def as_periods(values: pd.Series) -> pd.Series | None:
    """Return numbers in time order, if a column's name and values are those of years or such."""
    name = words(str(values.name))
    if not _PERIOD.search(name) and not _PAST_TENSE.search(name):
        return None
    codes, distinct = pd.factorize(values)
    texts = pd.Series(distinct).astype(str).str.removesuffix(".0")
    if not texts.str.fullmatch(_PERIOD_VALUE).all():
        return None
    numbers = texts.str.replace(r"\D", "", regex=True).astype(float)
    return pd.Series(np.append(numbers, np.nan)[codes], name=values.name)


def _can_order(times: pd.Series, classes: np.ndarray) -> bool:
    """Tell whether every class is dated, and has rows on both sides of some time."""
    if times.notna().groupby(classes).mean().min() < _LEAST_FILLED:
        return False
    ranks = pd.factorize(times, sort=True)[0].clip(0)
    by_class = [np.sort(ranks[classes == code]) for code in np.unique(classes)]
    if min(map(len, by_class)) < 2 * _FEWEST_IN_PERIOD:
        return False
    learnt = max(np.quantile(ranks, 0.2), *(each[_FEWEST_IN_PERIOD - 1] for each in by_class))
    return bool(learnt < min(each[-_FEWEST_IN_PERIOD] for each in by_class))


def find_copies(
    features: pd.DataFrame, classes: np.ndarray, notes: list[Note]
) -> np.ndarray | None:
    """Give a row and its copies one number, by the rule that the models follow."""
    rows = len(classes)
    examples = Examples(features, classes, int(classes.max()) + 1, np.ones(rows), None, None, 0)
    originals, places = examples.canonical()
    if len(originals) == rows:
        return None
    text = f"Found {counted(rows - len(originals), 'duplicate row')}; copies share a study's fold."
    notes.append(Note(level="info", text=text))
    return places


def find_entities(
    columns: Mapping[str, pd.Series],
    classes: np.ndarray,
    copies: np.ndarray | None,
    notes: list[Note],
) -> pd.Series | None:
    """Return the column of a repeating customer or device: by its name, or else by its labels."""
    rows = slice(None) if copies is None else np.unique(copies, return_index=True)[1]
    named = [v for v in columns.values() if names_entities(v) and _repeats(v.iloc[rows])]
    is_rare = classes[rows] == np.bincount(classes).argmin()
    found = named or [v for v in columns.values() if _share_labels(v.iloc[rows], is_rare)]
    if not found:
        return None
    # A customer holds cards and devices whole.
    entities = min(found, key=lambda values: values.nunique() + values.isna().sum())
    why = "Its name" if named else "Rows that share a value share their label, which"
    text = (
        f"{why} suggests a repeating customer or device, so models are scored on new ones. "
        "--group names another column, and --no-group turns this off."
    )
    notes.append(Note(level="info", column=str(entities.name), text=text))
    shares = entities.value_counts(normalize=True)
    return entities.mask(entities.isin(shares.index[shares > _LARGEST_SHARE]))


def names_entities(values: pd.Series) -> bool:
    """Tell whether a column is named for a customer or a device, and has as many values."""
    found = _ENTITY.fullmatch(words(str(values.name)))
    # A number named like `spend_per_customer` is an amount.
    if not found or (found["prefix"] and not found["id"] and values.dtype.kind != "O"):
        return False
    kind = values.dtype.kind
    is_measure = kind == "M" or (kind == "f" and (values % 1 > 0).mean() > _STRAY_FRACTIONS)
    return not is_measure and values.nunique() >= _FEWEST_ENTITIES


def _repeats(values: pd.Series) -> bool:
    return values.count() - values.nunique() >= _LEAST_REPEATS * len(values)


def _share_labels(values: pd.Series, is_rare: np.ndarray) -> bool:
    """Tell whether a column's exact value all but fixes the label, while a near one does not."""
    name, is_coded = words(str(values.name)), values.dtype == "category"
    if not (is_coded or values.dtype.kind in "if") or _ORDINARY.search(name):
        return False
    codes, distinct = pd.factorize(values)
    if len(distinct) < _FEWEST_ENTITIES or _PERIOD.search(name):
        return False
    sizes, rare = (np.bincount(codes + 1, weights)[1:] for weights in (None, is_rare))
    repeated = sizes > 1
    if (
        sizes[repeated].sum() < len(values) / 2
        or sizes.max() > _LARGEST_SHARE * len(values)
        or repeated.sum() < _FEWEST_ENTITIES
        or np.count_nonzero(rare[repeated]) < _FEWEST_RARE_ENTITIES
    ):
        return False
    # For a rare row: the share of rare ones among its value's other rows, and in the next value.
    within = np.average((rare - 1) / (sizes - 1).clip(1), weights=rare * repeated)
    chance = is_rare.mean()
    if not is_coded:
        rising = np.argsort(distinct)
        chance = np.average(np.roll((rare / sizes)[rising], 1), weights=rare[rising])
    return bool(within - chance > _LEAST_LIKENESS * (1 - is_rare.mean()))
