"""No waiting for the disk, which would take most of a test's time.

Only a power cut could show the difference, and `tests/writing/test_faults.py` brings its own disk
for that. The processes that tests start sync as usual.
"""

import sqlite3
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch


class _Connection(sqlite3.Connection):
    def execute(self, sql, values=()):
        if sql.startswith("PRAGMA synchronous ="):
            sql = "PRAGMA synchronous = OFF"
        return super().execute(sql, values)


@contextmanager
def without_syncs():
    connect = partial(sqlite3.connect, factory=_Connection)
    with patch("os.fsync", lambda descriptor: None), patch("sqlite3.connect", connect):
        yield
