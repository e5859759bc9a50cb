"""A table is often exported again under another name. Its rows are then still the same rows."""

import datetime as dt
import re
from collections.abc import Hashable, Iterable
from functools import lru_cache

from notesync.formats import is_table
from notesync.model.sources import Source, SourceType
from notesync.text import fold
from notesync.words import CLIENT_KEYS, DEAL_KEYS, STAGE_KEYS

_ID_COLUMN = re.compile(r"(?:(?:record|deal|opportunity|row)\W?|deal - )?(?:uu)?id", re.I)
_COPY_NUMBER = re.compile(r" ?\((\d{1,3})\)$")


def is_exported(source: Source) -> bool:
    return source.type is SourceType.ROW and is_table(source.path)


def place_of(source: Source) -> str:
    """What its file's name adds to what it says."""
    if not is_exported(source):
        return fold(source.title)
    return "" if _id_of(source) else _series(source.title)[0]


def without_older(sources: Iterable[Source]) -> list[Source]:
    """Of a row that several files have, the newest file holds."""
    sources = list(sources)
    if len({s.path for s in sources if s.cells and is_exported(s)}) < 2:
        return sources
    keys = [is_exported(source) and _key(source) for source in sources]
    newest: dict[Hashable, Source] = {}
    for key, row in zip(keys, sources, strict=True):
        if key:
            newest[key] = max(newest.get(key, row), row, key=_age)
    return [
        s for key, s in zip(keys, sources, strict=True) if not key or newest[key].path == s.path
    ]


def _key(row: Source) -> Hashable:
    """Its id or, of a deal with none, its names. Other tables number their rows too."""
    if found := _id_of(row):
        return found, tuple(column for column, _ in row.cells[:2])
    names = row.cell(*CLIENT_KEYS), row.cell(*DEAL_KEYS)
    return row.cell(*STAGE_KEYS) and any(names) and (place_of(row), names)


def _id_of(row: Source) -> str:
    return next((value for column, value in row.cells if _is_id(column)), "")


@lru_cache(maxsize=1024)
def _is_id(column: str) -> bool:
    return bool(_ID_COLUMN.fullmatch(column))


def _age(row: Source) -> tuple[dt.date, int, str]:
    return *_series(row.title)[1:], row.path


@lru_cache(maxsize=256)
def _series(title: str) -> tuple[str, dt.date, int]:
    """A file's name without its date and the number that a browser gives a copy, and those two."""
    from notesync.notes.dates import spelled_dates  # with patterns that a quiet run never needs

    number = _COPY_NUMBER.search(title)
    name = title[: number.start()] if number else title
    day = next((each for each in spelled_dates(name) if each.date), None)
    name = (name[: day.start] + name[day.end :]).strip(" _-") if day else name
    return fold(name), (day and day.date) or dt.date.min, int(number[1]) if number else 0
