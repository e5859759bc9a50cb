"""One SQLite file: opening, migrating, transactions, and telling damage from other errors."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from notesync.errors import UsageError

encode = msgspec.msgpack.Encoder().encode
Migration = str | Callable[["Database"], None]


class DamagedError(Exception):
    def __init__(self, file: Path) -> None:
        self.file = file


class Database:
    def __init__(
        self, file: Path | None, migrations: Sequence[Migration], owns: bool = True
    ) -> None:
        """With no file, the database lives in memory. Only one who `owns` a file migrates it."""
        self.file = file
        if file and not file.exists():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(0o600)
        self._connection = _connect(file)
        try:
            self._migrate(migrations, owns)
        except BaseException as error:
            self.close()
            if file and is_damage(error):
                raise DamagedError(file) from error
            raise

    def _migrate(self, migrations: Sequence[Migration], owns: bool) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(migrations):
            problem = f"{self.file} was written by a newer release of notesync."
            raise UsageError(problem, "Upgrade notesync. The file has not been changed.")
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
        self.run("PRAGMA cache_size = -32000")  # in kB, until `rest`
        self.run("PRAGMA secure_delete = ON")  # purged text must not linger in free pages
        if version == len(migrations):
            return
        if version and not owns:
            self.detach()  # the daemon of the earlier release may still be running
        self.run("PRAGMA page_size = 16384")  # a first reading commits in two thirds of the time
        self._enter_wal_mode()
        with self.transaction():
            # Asked again under the lock: another process may have got here first.
            for migration in migrations[self.value("PRAGMA user_version") :]:
                if callable(migration):
                    migration(self)
                else:
                    for statement in migration.split(";"):
                        self.run(statement)
            self.run(f"PRAGMA user_version = {len(migrations)}")

    def _enter_wal_mode(self) -> None:
        try:
            self.run("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:  # busy: another process is doing it
                raise

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def value(self, sql: str, *values: object) -> Any:
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    @contextmanager
    def transaction(self, durable: bool = False) -> Iterator[None]:
        """All or nothing. A durable one is on the disk when it returns."""
        if self._connection.in_transaction:
            assert not durable, "an outer transaction would delay the sync"
            yield
            return
        if durable:
            self.run("PRAGMA synchronous = FULL")
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()
            if durable:
                self.run("PRAGMA synchronous = NORMAL")

    def hold_still(self) -> None:
        """From here on, read the file as it is now, whatever its writer commits meanwhile."""
        self.run("BEGIN")

    def detach(self) -> None:
        """Go on with a copy in memory, so that nothing more reaches the file."""
        if self.file:
            copy = _connect(None)
            self._connection.backup(copy)
            self.close()
            self._connection, self.file = copy, None

    def forget_deleted(self) -> None:
        """Empty the write-ahead log, which still holds the old pages."""
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def rest(self) -> None:
        self.run("PRAGMA shrink_memory")

    def close(self) -> None:
        self._connection.close()


def _connect(file: Path | None) -> sqlite3.Connection:
    return sqlite3.connect(file or ":memory:", isolation_level=None, timeout=10)


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return damaged or isinstance(error, DamagedError | msgspec.DecodeError)


def set_aside(file: Path) -> Path:
    """Move a damaged file out of the way. Only the latest is kept."""
    aside = file.with_suffix(".damaged")
    file.replace(aside)
    for suffix in ("-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
    return aside
