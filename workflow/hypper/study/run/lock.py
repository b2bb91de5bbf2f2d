"""One run at a time in a folder."""

import fcntl
import sys
from pathlib import Path
from typing import TextIO

from hypper.errors import UserError
from hypper.study.cache.locations import LOCK


def take_lock() -> TextIO:
    """Refuse a second run until the returned file is closed, or this process ends in any way."""
    Path(LOCK).parent.mkdir(parents=True, exist_ok=True)
    file = Path(LOCK).open("a")  # noqa: SIM115
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise UserError(f"another run is using {Path.cwd()}. Wait for it, or stop it.") from None
    except OSError as error:
        print(
            f"Warning: the file system of {Path.cwd()} has no locks ({error.strerror}), so "
            "nothing stops a second run. Start none there until this one ends.",
            file=sys.stderr,
        )
    return file
