"""Dates that only their column explains: `03/02/2026` beside `14/03/2026`, or Excel's `46056`."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress

_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]((?:19|20)?\d\d)(?= |$)")
_SERIAL = re.compile(r"[345]\d{4}(?:\.\d+)?")
_OF_DATES = re.compile(r"date|datum|^last.(?:contact|activ|touch)|^(?:due|deadline|renews?)$", re.I)
_DAY_ZERO = dt.date(1899, 12, 30)
_SAMPLE = 200


def spell_out(columns: list[str], rows: list[list[str]]) -> list[str]:
    """Writes such cells as ISO dates. Returns the columns whose dates still have two readings."""
    unclear = []
    for at, column in enumerate(columns):
        sample = [row[at] for row in rows[:_SAMPLE] + rows[-_SAMPLE:] if at < len(row)]
        if _OF_DATES.search(column) and any(map(_SERIAL.fullmatch, sample)):
            _rewrite(rows, at, _SERIAL, lambda day: _DAY_ZERO + dt.timedelta(int(day[0][:5])))
        elif any(map(_SLASHED.match, sample)) and not _settle_order(rows, at):
            unclear.append(column)
    return unclear


def _settle_order(rows: list[list[str]], at: int) -> bool:
    found = [each for row in rows if at < len(row) and (each := _SLASHED.match(row[at]))]
    day_groups = [group for group in (1, 2) if any(int(each[group]) > 12 for each in found)]
    if len(day_groups) != 1:
        return not any(map(_has_two_readings, found))

    def read(typed: re.Match[str]) -> dt.date | None:
        day, month, year = map(int, typed.group(day_groups[0], 3 - day_groups[0], 3))
        return dt.date(year + 2000 * (year < 100), month, day) if _has_two_readings(typed) else None

    _rewrite(rows, at, _SLASHED, read)
    return True


def _has_two_readings(typed: re.Match[str]) -> bool:
    return int(typed[1]) != int(typed[2]) and max(int(typed[1]), int(typed[2])) <= 12


def _rewrite(
    rows: list[list[str]],
    at: int,
    spelling: re.Pattern[str],
    read: Callable[[re.Match[str]], dt.date | None],
) -> None:
    for row in rows:
        with suppress(ValueError, IndexError):
            typed = spelling.match(row[at])
            if typed and not row[at][typed.end() :][:1].isdigit() and (day := read(typed)):
                row[at] = f"{day}{row[at][typed.end() :]}"
