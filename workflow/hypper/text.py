"""Users' text and counts, made fit for a message, a table or a label."""

import math
import re

# These would steer a terminal or reorder the text around them, and SVG forbids some of them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: object) -> str:
    """Put text on one line, with control characters spelt out as in Python."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def label(text: object, width: int = 44) -> str:
    """Fit text into a width, cutting the middle, since long names often differ at the end."""
    whole = printable(text)
    half = width // 2
    return whole if len(whole) <= width else f"{whole[:half]}…{whole[-half + 1 :]}"


def percent(share: float) -> str:
    """Word a share with enough decimals to tell it from none and from all: '12.5%', '0.0040%'."""
    gap = min(share, 1 - share)
    decimals = max(1, -math.floor(math.log10(100 * gap)) + 1) if gap > 0 else 1
    return f"{share:.{decimals}%}"


def counted(count: int, noun: str) -> str:
    """Word a count: '1 row', '1,200 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
