"""A table is often exported again under another name. Its rows are then still the same rows."""

import datetime as dt
import re
from collections.abc import Callable, Hashable, Iterable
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
    return _newest(_newest(sources, _in_a_series), _among_dated_files)


def _newest(sources: list[Source], key_of: Callable[[Source], Hashable]) -> list[Source]:
    keyed = [(is_exported(source) and key_of(source), source) for source in sources]
    newest: dict[Hashable, Source] = {}
    for key, row in keyed:
        if key:
            newest[key] = max(newest.get(key, row), row, key=_age)
    return [source for key, source in keyed if not key or newest[key].path == source.path]


def _in_a_series(row: Source) -> Hashable:
    """Of files that differ only by their date: its id or, of a deal with none, its names."""
    names = (row.cell(*CLIENT_KEYS), row.cell(*DEAL_KEYS)) if row.cell(*STAGE_KEYS) else ()
    found = _id_of(row) or (any(names) and names)
    name, day, _ = _series(row.title)
    # Many a program calls every table "export".
    columns = [column for column, _ in row.cells if day == dt.date.min]
    return found and (name, found, *columns)


def _among_dated_files(row: Source) -> Hashable:
    """Other tables number their rows too, so the columns must be the same."""
    is_dated = _series(row.title)[1] > dt.date.min
    return is_dated and _id_of(row) and (_id_of(row), *(column for column, _ in row.cells))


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
