"""The one exception that commands and jobs show without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """A mistake in the user's file, flags or config. The message names its cause."""


def unknown(what: str, name: object, choices: Iterable[str]) -> str:
    """Word the complaint about a name that is not among the choices, with the nearest one."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f" Did you mean {by_folded[near[0]]!r}?" if near else ""
    listed = list(by_folded.values())
    more = f" and {len(listed) - 40} more" if len(listed) > 40 else ""
    return f"unknown {what} {name!r}.{hint} Choices: {', '.join(listed[:40])}{more}."
