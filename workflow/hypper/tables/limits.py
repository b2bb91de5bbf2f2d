"""The largest table that the reader accepts."""

from hypper.errors import UserError

LIMITS = {
    "rows": 50_000_000,
    "columns": 20_000,
    "characters in a cell": 100_000,
    "characters in a line": 4_000_000,
    "bytes in an unpacked workbook": 2_000_000_000,
}


def check_limit(what: str, size: int) -> None:
    """Refuse a size above the limit on `what`."""
    if size > LIMITS[what]:
        raise UserError(f"there are more than {LIMITS[what]:,} {what}, which is the limit.")
