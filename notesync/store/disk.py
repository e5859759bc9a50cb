"""Opening a file, and telling a link, in the same way on every system."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_JUNCTION = 0xA0000003  # its reparse tag. A OneDrive file has another, and is no link.
_PAUSES = (0.01, 0.03, 0.1, 0.3)  # seconds


def is_link(info: os.stat_result) -> bool:
    """A symbolic link, or on Windows a junction, which otherwise passes for a folder."""
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == _JUNCTION


def patiently(action: Callable[[], T], refusal: type[OSError] = PermissionError) -> T:
    """Windows refuses a file that another program has open, as a virus scanner briefly does."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        try:
            return action()
        except refusal:
            time.sleep(pause)
    return action()


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _READ, _WRITE = 0x80000000, 0x40000000
    _SHARE_READ, _SHARE_WRITE, _SHARE_DELETE = 1, 2, 4
    _OPEN_EXISTING = 3
    _IN_USE = (32, 33)  # a sharing violation, and a lock violation

    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = ctypes.c_ssize_t
    _create_file.argtypes = [
        wintypes.LPCWSTR,
        *(wintypes.DWORD, wintypes.DWORD, wintypes.LPVOID),
        *(wintypes.DWORD, wintypes.DWORD, wintypes.HANDLE),
    ]

    def open_existing(file: str | Path, flags: int) -> int:
        """`os.open` cannot tell a file in use from a forbidden one, and lets nobody rename it."""
        if is_link(os.lstat(file)):
            raise OSError(errno.ELOOP, "it is a link")
        access, shared = _READ, _SHARE_READ | _SHARE_WRITE | _SHARE_DELETE
        if flags & os.O_RDWR:  # while we write nobody else may, as under a lease
            access, shared = _READ | _WRITE, _SHARE_READ | _SHARE_DELETE
        handle = _create_file(str(file), access, shared, None, _OPEN_EXISTING, 0, None)
        if handle != -1:
            return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
        if (code := ctypes.get_last_error()) in _IN_USE:
            raise BlockingIOError(errno.EAGAIN, "it is open in another program")
        raise ctypes.WinError(code, ctypes.FormatError(code).rstrip("."))

else:

    def open_existing(file: str | Path, flags: int) -> int:
        """A note may have been replaced by a link since it was listed."""
        return os.open(file, flags | os.O_NOFOLLOW)
