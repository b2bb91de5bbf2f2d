"""Numbers as people and spreadsheets write them."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypper.tables.spelling import as_mask, extract, matches, normalise

_PLAIN = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?$"
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|\p{Sc}|(?:EUR|USD|GBP|CHF|JPY|CAD|AUD|INR|PLN|CNY|RMB|SEK|NOK|DKK|BRL|MXN) "
    r"|(?:Rs|Rp|kr)[. ])"
)
# Letters joined to digits are usually a code (4G, 12B), so only common units may touch them.
_UNIT = (
    r"(?: ?(?:%|\p{Sc}|°[CF]?|[kcm]?m|[km]?g|m?l|lbs?|oz|ft|sqft|cc|[kM]Wh?|[kKMGT]B"
    r"|km/h|mph|m?s|secs?|mins?|h|hrs?|yrs?|(?:day|week|month|year)s?"
    r"|zł|kr|Kč|руб\.?|[元円원岁歳세天人个個件次米]|公斤|千克)| \pL[\pL/.()]{0,11}[23]?)"
)
# Accounting formats show zero as a dash beside the currency.
_ACCOUNTING_ZERO = rf"^({_CURRENCY}) ?-+$|^-+( *\p{{Sc}})$"
_DRESSED = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<before>{_CURRENCY}?) ?(?P<inner>[-(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?(?:[eE][-+]?[0-9]{1,3})?)"
    rf"(?P<trailing>[-)]?)(?P<after>{_UNIT}?)(?P<close>\)?)$"
)
_WRITTEN_WITH = {
    mark: (
        rf"^([0-9]*|[1-9][0-9]{{0,2}}([{other}' ][0-9]{{3}})+|[1-9][0-9]?({other}[0-9]{{2}})+"
        rf"{other}[0-9]{{3}})([{mark}][0-9]*)?(e[-+]?[0-9]+)?$"
    )
    for mark, other in ((".", ","), (",", "\\."))
}


@dataclass(frozen=True)
class Numerals:
    """Texts taken apart into sign, digits and unit, before the decimal mark is settled."""

    digits: pa.Array  # '' where the text is no number
    negative: np.ndarray
    unit: str
    units: pa.Array  # each text's own
    other_unit: np.ndarray
    stored: np.ndarray  # the cells that the file holds as numbers, which are never ambiguous
    fits: dict[str, np.ndarray]  # by decimal mark: the texts that are numbers under it

    @classmethod
    def of(
        cls, text: pa.Array, stored: np.ndarray | None = None, unit: str | None = None
    ) -> "Numerals":
        """Take tidy texts apart. Those in another unit, by default than most, are no numbers."""
        text, plain = text.cast(pa.string()), matches(text, _PLAIN)
        stored = np.zeros(len(text), dtype=bool) if stored is None else stored
        digits, negative = pc.utf8_ltrim(text, "+-"), as_mask(pc.starts_with(text, "-"))
        units = pa.repeat("", len(text))
        if not plain.all():
            rest, negative[~plain], rest_units = _undress(text.filter(~plain))
            digits = pc.replace_with_mask(digits, ~plain, rest)
            units = pc.replace_with_mask(units, ~plain, rest_units)
        unit = _commonest(units.filter(pc.not_equal(units, ""))) if unit is None else unit
        alike = [x for x in pc.unique(units).to_pylist() if _stem(x) in ("", _stem(unit))]
        filled = as_mask(pc.not_equal(digits, ""))
        other_unit = filled & ~as_mask(pc.is_in(units, pa.array(alike, pa.string())))
        fits = {
            m: matches(digits, form) & filled & ~other_unit for m, form in _WRITTEN_WITH.items()
        }
        fits[","] &= ~stored
        return cls(digits, negative, unit, units, other_unit, stored, fits)

    @property
    def bare(self) -> np.ndarray:
        """Mark the texts without a unit."""
        return as_mask(pc.equal(self.units, ""))

    def showing(self, mark: str) -> np.ndarray:
        """Mark the texts that are numbers under this decimal mark alone."""
        return self.fits[mark] & ~self.fits[other_mark(mark)] & ~self.stored

    def mostly_numbers(self) -> bool:
        """Tell whether at least half of the texts are numbers."""
        either = self.fits["."] | self.fits[","]
        return 2 * either.sum() >= len(either) > 0

    def shown_mark(self) -> str | None:
        """Return the decimal mark that most of the unambiguous numbers use, if there are any."""
        points, commas = self.showing(".").sum(), self.showing(",").sum()
        return None if not points + commas else "." if points >= commas else ","

    def ambiguous(self) -> np.ndarray:
        """Mark the numbers like 1,234, whose value depends on the decimal mark."""
        either = self.fits["."] & self.fits[","]
        return either & matches(self.digits, "[.,]") if either.any() else either

    def values(self, mark: str, strict: bool = False) -> np.ndarray:
        """Convert, with NaN for no number. Unless `strict`, the other mark counts where clear."""
        other = other_mark(mark)
        values = np.full(len(self.digits), np.nan)
        values[self.fits[mark]] = _convert(self.digits.filter(self.fits[mark]), mark)
        if (rest := self.fits[other] & ~self.fits[mark] & (self.stored | (not strict))).any():
            values[rest] = _convert(self.digits.filter(rest), other)
        if self.unit == "%":
            # Among percentages, a bare 15 may be 15% or 1500%.
            values[self.bare & ~self.stored & (values > 1)] = np.nan
            values[~self.bare] = np.round(values[~self.bare] / 100, 14)
        values[np.isinf(values)] = np.nan
        return np.where(self.negative, -values, values) + 0.0


def other_mark(mark: str) -> str:
    """Return the comma for the point, and the point for the comma."""
    return "," if mark == "." else "."


def _stem(unit: str) -> str:
    """Reduce a unit to what its singular, plural and capitals share. In mW and MW, case counts."""
    unit = unit.removesuffix(".").removesuffix("(s)")
    if len(unit) < 3:
        return unit if unit.startswith(("m", "M")) else unit.lower()
    return re.sub(r"(?<=...)e[sn]?$|s$", "", unit.lower())


def _undress(text: pa.Array) -> tuple[pa.Array, np.ndarray, pa.Array]:
    # NFKC turns full-width digits and no-break spaces into plain ones.
    text = pc.replace_substring_regex(normalise(text, "NFKC"), "[−–]", "-")
    text = pc.replace_substring_regex(
        pc.replace_substring_regex(text, " +", " "), _ACCOUNTING_ZERO, r"\10\2"
    )
    part = extract(pc.replace_substring(text, "’", "'"), _DRESSED)
    signs = pc.binary_join_element_wise(
        *(part[name] for name in ("open", "sign", "inner", "trailing", "close")), ""
    )
    signed = pc.is_in(signs, pa.array(["", "+", "-", "()"]))
    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(part["before"], part["after"], ""))
    return pc.if_else(signed, part["digits"], ""), matches(signs, r"[-(]"), units


def _commonest(texts: pa.Array) -> str:
    tally = pc.value_counts(texts).to_pylist()
    return min(tally, key=lambda item: (-item["counts"], item["values"]))["values"] if tally else ""


def _convert(digits: pa.Array, mark: str) -> np.ndarray:
    digits = pc.replace_substring_regex(digits, "[,' ]" if mark == "." else "[.' ]", "")
    digits = pc.replace_substring(digits, ",", ".") if mark == "," else digits
    return digits.cast(pa.float64()).to_numpy()
