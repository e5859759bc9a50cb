"""A note's modification time. Where the newer copy wins a sync, a person's edit must be newer."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_STEP = 2 * 10**9  # the least that every file system, FAT too, shows as a change


def just_after(modified_ns: int) -> int:
    """Late enough for a sync to carry our write, and too early to beat an edit made elsewhere."""
    return min(modified_ns + _STEP, time.time_ns())


def set_modified(file: Path | int, modified_ns: int, is_ours: Callable[[], bool]) -> None:
    """A save by someone else, before this or during it, is left with the time of that save."""
    if not is_ours():
        return
    with suppress(OSError):  # only a file's owner may choose its time
        os.utime(file, ns=(time.time_ns(), modified_ns))
    if not is_ours():
        with suppress(OSError):
            os.utime(file)
