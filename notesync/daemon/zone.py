"""The time zone, which a process otherwise reads only when it starts."""

import sys
import time


def read_zone() -> int:
    """Take up the system's zone. Returns its offset from UTC now, in seconds."""
    if sys.platform == "win32":
        import ctypes

        ctypes.cdll.ucrtbase._tzset()  # Python has no `tzset` here
    else:
        time.tzset()
    return time.localtime().tm_gmtoff
