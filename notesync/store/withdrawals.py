"""The hashes of what was withdrawn."""

from collections.abc import Iterator
from functools import cached_property

import msgspec

from notesync.model.withheld import Withdrawn
from notesync.store.database import Database, encode


class Withdrawals:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _all(self) -> list[Withdrawn]:
        decode = msgspec.msgpack.Decoder(Withdrawn).decode
        return list(map(decode, self._database.column("SELECT data FROM withdrawals")))

    def __iter__(self) -> Iterator[Withdrawn]:
        return iter(self._all)

    def __bool__(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM withdrawals"))

    def add(self, withdrawn: Withdrawn) -> None:
        if withdrawn not in self._all:
            self._database.run("INSERT INTO withdrawals VALUES (?)", encode(withdrawn))
            self._all.append(withdrawn)
