"""Numbers as people and spreadsheets write them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypper.tables.spelling import as_mask, extract, matches, normalise

_PLAIN = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?$"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺]|(?:EUR|USD|GBP|CHF|JPY|CAD|AUD|INR|PLN) )"
# Letters joined to digits are usually a code (4G, 12B), so only common units may touch them.
_UNIT = r"(?: ?(?:[%€£$¥₹₩₽₺]|°[CF]?|[kcm]m|[km]g|ml|lbs?|ms|min)| \pL[\pL/.]{0,11}[23]?)"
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
    has_unit: np.ndarray
    fits: dict[str, np.ndarray]  # by decimal mark: the texts that are numbers under it

    @classmethod
    def of(cls, text: pa.Array) -> "Numerals":
        """Take tidy texts apart. Those with another unit than the commonest are no numbers."""
        plain = matches(text, _PLAIN)
        if plain.all():
            digits, negative = pc.utf8_ltrim(text, "+-"), as_mask(pc.starts_with(text, "-"))
            unit, has_unit = "", ~plain
        else:
            digits, negative, units = _undress(text)
            unit = _commonest(units.filter(pc.not_equal(units, "")))
            has_unit = as_mask(pc.not_equal(units, ""))
            digits = pc.if_else(pc.is_in(units, pa.array(["", unit])), digits, "")
        filled = as_mask(pc.not_equal(digits, ""))
        fits = {mark: matches(digits, form) & filled for mark, form in _WRITTEN_WITH.items()}
        return cls(digits, negative, unit, has_unit, fits)

    def mostly_numbers(self) -> bool:
        """Tell whether at least half of the texts are numbers."""
        either = self.fits["."] | self.fits[","]
        return 2 * either.sum() >= len(either) > 0

    def shown_mark(self) -> str | None:
        """Return the decimal mark that most of the unambiguous numbers use, if there are any."""
        points = (self.fits["."] & ~self.fits[","]).sum()
        commas = (self.fits[","] & ~self.fits["."]).sum()
        return None if not points + commas else "." if points >= commas else ","

    def ambiguous(self) -> np.ndarray:
        """Mark the numbers like 1,234, whose value depends on the decimal mark."""
        either = self.fits["."] & self.fits[","]
        return either & matches(self.digits, "[.,]") if either.any() else either

    def values(self, mark: str, strict: bool = False) -> np.ndarray:
        """Convert, with NaN for no number. Unless `strict`, the other mark counts where clear."""
        other = "," if mark == "." else "."
        values = np.full(len(self.digits), np.nan)
        values[self.fits[mark]] = _convert(self.digits.filter(self.fits[mark]), mark)
        if not strict and (rest := self.fits[other] & ~self.fits[mark]).any():
            values[rest] = _convert(self.digits.filter(rest), other)
        if self.unit == "%":
            # Among percentages, a bare 15 may be 15% or 1500%.
            values[~self.has_unit & (values > 1)] = np.nan
            values[self.has_unit] = np.round(values[self.has_unit] / 100, 14)
        values[np.isinf(values)] = np.nan
        return np.where(self.negative, -values, values) + 0.0


def _undress(text: pa.Array) -> tuple[pa.Array, np.ndarray, pa.Array]:
    # NFKC turns full-width digits and no-break spaces into plain ones.
    text = pc.replace_substring_regex(normalise(text, "NFKC"), "[−–]", "-")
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
