"""The recovery record: the bytes of each note that is being written, before and after."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from notesync.store.database import Database


class Write(Struct, frozen=True):
    path: str
    old: bytes | None  # None: the note is being created
    new: bytes
    modified_ns: int | None = None  # the note's time before the write


class Writes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, writes: Iterable[Write]) -> None:
        with self._database.transaction(durable=True):
            self._database.run_many("REPLACE INTO writes VALUES (?, ?, ?, ?)", map(astuple, writes))

    def pending(self) -> list[Write]:
        return [Write(*row) for row in self._database.run("SELECT * FROM writes")]

    def clear(self, paths: Iterable[str]) -> None:
        database = self._database
        had_private_text = database.value("SELECT 1 FROM writes JOIN withheld ON key = path")
        with database.transaction():
            database.run_many("DELETE FROM writes WHERE path = ?", [(p,) for p in paths])
        if had_private_text:  # the record held the whole note, with its secrets
            database.forget_deleted()
