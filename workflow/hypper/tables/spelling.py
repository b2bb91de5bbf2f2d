"""When two pieces of text are the same name or value."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ERROR = r"#(n/a|nv|div/0!|value!|wert!|ref!|bezug!|name\?|num!|null!|spill!|calc!|#+)"
SPREADSHEET_ERROR = rf"^{_ERROR}$"
# What people and programs write for a missing number, date or boolean. In a column of
# categories these are ordinary values: NA is Namibia, and None is a level of cover.
PLACEHOLDER = (
    r"^(n/?a|n\.a\.?|<na>|nan|nat|null|nil|none|missing|unknown|\\n|[-–—?.]+|[-+]?(inf|infinity|∞)"
    rf"|0000-00-00( 00:00:00)?|{_ERROR})$"
)
_OPERAND = r"[-\s(]*(?:[\d.]+|\$?[A-Za-z]{1,3}\$?\d+)[\s)]*"
# What a spreadsheet would run. After a sign or an @ that takes a function, a link to another
# sheet or program, or a sum, so -5%, +44 20 7946 and @name are left alone.
FORMULA = (
    r"\s*(?:[=＝]\s*\S|[-+@](?:"
    r"(?:.*[-+*/&^=(,;<>])?\s*[A-Za-z_][\w.]*(?:\(|\s+\(\s*[\x22$\d])"
    r"|.*\S![\w$']|.*\|.*!"
    rf"|{_OPERAND}(?:[-/]{_OPERAND})*[+*^&]))"
)

_PADDING = " \t\n\r\0\x1a\xa0\u2007\u200b\u202f\u3000\ufeff"


def as_mask(booleans: pa.Array) -> np.ndarray:
    """Convert Arrow booleans to NumPy's."""
    return booleans.to_numpy(zero_copy_only=False)


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    """Mark the texts that match a regular expression in any letter case."""
    return as_mask(pc.match_substring_regex(text, pattern, ignore_case=True))


def extract(text: pa.Array, pattern: str) -> dict[str, pa.Array]:
    """Return a regular expression's named groups, with '' where it does not match."""
    found = pc.extract_regex(text, pattern)
    groups = zip(found.type, found.flatten(), strict=True)
    return {field.name: cells.cast(pa.string()).fill_null("") for field, cells in groups}


def tidy(text: pa.Array) -> pa.Array:
    """Trim padding, and compose the accents that macOS stores as separate characters."""
    text = pc.utf8_trim(text, _PADDING)
    if pc.any(pc.starts_with(text, '"')).as_py():
        # CSV parsers leave the quotes on a field that has a space in front of it.
        text = pc.replace_substring_regex(text, r'^"([^"]*)"$', r"\1")
    if pc.any(pc.starts_with(text, "'")).as_py():
        # The writer puts this apostrophe in front of a formula.
        text = pc.replace_substring_regex(text, f"(?s)^'({FORMULA})", r"\1")
    return normalise(text, "NFC")


def normalise(text: pa.Array, form: str) -> pa.Array:
    """Apply a Unicode normal form, which is slow and changes nothing in ASCII."""
    return text if pc.all(pc.string_is_ascii(text)).as_py() else pc.utf8_normalize(text, form)


def fold(text: pa.Array) -> pa.Array:
    """Reduce tidy values to keys that ignore case, width, spacing, a full stop and end zeros."""
    keys = pc.replace_substring_regex(pc.utf8_lower(normalise(text, "NFKC")), r"\s+", " ")
    ends = r"^(-?\d+)[.,]0{1,2}$|(\pL\pL)\.$|^(\d\d:\d\d):00(?:\.0+)?$|^(\d\d:\d\d:\d\d)\.0+$"
    return pc.replace_substring_regex(keys, ends, r"\1\2\3\4")


def garbled(text: pa.Array) -> np.ndarray:
    """Mark the texts that are unlike Western words, as another script read as Windows-1252 is."""
    plain = as_mask(pc.string_is_ascii(text))
    return ~plain & (matches(text, r"[^\x00-\x7f]{2}") | ~matches(text, "[a-z]{2}"))


def tidy_name(name: str) -> str:
    """Trim a column name and put it on one line."""
    name = name.strip(_PADDING)
    return " ".join(unicodedata.normalize("NFC", name).split())


def words(name: str) -> str:
    """Spell a column name as lower-case words, so that dueDate and DUE_DATE are both due date."""
    return " ".join(re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def fold_name(name: str) -> str:
    """Reduce a column name to a key that ignores letter case and spacing."""
    return tidy_name(name).casefold()
