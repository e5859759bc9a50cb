"""Small tables of structs, by key."""

from collections.abc import Iterator, MutableMapping
from functools import cached_property
from typing import Generic, TypeVar

import msgspec

from notesync.store.database import Database, encode

T = TypeVar("T")


class Keyed(MutableMapping[str, T]):
    """A dict that is read once and writes through."""

    def __init__(self, database: Database, table: str, shape: type[T]) -> None:
        self._database, self._table, self._shape = database, table, shape

    @cached_property
    def _items(self) -> dict[str, T]:
        decode = msgspec.msgpack.Decoder(self._shape).decode
        rows = self._database.run(f"SELECT key, data FROM {self._table}")
        return {key: decode(data) for key, data in rows}

    def __getitem__(self, key: str) -> T:
        return self._items[key]

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def __setitem__(self, key: str, value: T) -> None:
        if self._items.get(key) != value:
            self._database.run(f"REPLACE INTO {self._table} VALUES (?, ?)", key, encode(value))
            self._items[key] = value

    def __delitem__(self, key: str) -> None:
        del self._items[key]
        self._database.run(f"DELETE FROM {self._table} WHERE key = ?", key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class Value(Generic[T]):
    """One value in the `meta` table."""

    def __init__(self, database: Database, key: str, shape: type[T]) -> None:
        self._database, self._key, self._shape = database, key, shape

    def get(self) -> T | None:
        data = self._database.value("SELECT data FROM meta WHERE key = ?", self._key)
        return None if data is None else msgspec.msgpack.decode(data, type=self._shape)

    def set(self, value: T | None) -> None:
        if value is None:
            self._database.run("DELETE FROM meta WHERE key = ?", self._key)
        else:
            self._database.run("REPLACE INTO meta VALUES (?, ?)", self._key, encode(value))
