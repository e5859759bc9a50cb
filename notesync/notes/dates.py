"""Dates as people spell them."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from msgspec import Struct

from notesync.text import fold, words

# English, German, French, Spanish, Italian, Dutch and Portuguese, and as Polish and Russian
# decline them after a day.
_MONTH_NAMES = (
    "january jan januar janvier janv enero gennaio januari janeiro stycznia января",
    "february feb februar février févr febrero febbraio februari fevereiro lutego февраля",
    "march mar märz mär mars marzo maart março marca марта",
    "april apr avril avr abril aprile kwietnia апреля",
    "may mai mayo maggio mei maio maja мая",
    "june jun juni juin junio giugno junho czerwca июня",
    "july jul juli juillet julio luglio julho lipca июля",
    "august aug août agosto augustus sierpnia августа",
    "september sep sept septembre septiembre settembre setembro września сентября",
    "october oct oktober okt octobre octubre ottobre outubro października октября",
    "november nov novembre noviembre novembro listopada ноября",
    "december dec dezember dez décembre déc diciembre dicembre dezembro grudnia декабря",
)
MONTHS = {name: i for i, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_WEEKDAY_NAMES = (
    "monday montag lundi lunes maandag",
    "tuesday dienstag mardi martes dinsdag",
    "wednesday mittwoch mercredi miércoles woensdag",
    "thursday donnerstag jeudi jueves donderdag",
    "friday freitag vendredi viernes vrijdag",
    "saturday samstag sonnabend samedi sábado zaterdag",
    "sunday sonntag dimanche zondag",
)
WEEKDAYS = {name: i for i, names in enumerate(_WEEKDAY_NAMES) for name in names.split()}
# A time of day, as it opens an entry.
STAMP = (
    r"[\[(]?(?:[012]?\d[:h][0-5]\d(?::\d\d)?(?: ?[ap]m)?|[01]?\d(?:\.[0-5]\d)? ?[ap]m"
    r"|[012]\d\.[0-5]\d(?= )|\d\.[0-5]\d(?= [-–—] | Uhr))"
    r"(?: ?[-–] ?[012]?\d[:.][0-5]\d(?: ?[ap]m)?)?(?: Uhr)?[\])]?(?![\w%])"
)
_BESIDE_A_DAY = {
    *(name[:length] for name in WEEKDAYS for length in (2, 3, None)),
    *"daily day journal diary log note notes tagebuch 日 일".split(),
}
_TIME_OF_DAY = re.compile(r",? \d\d?:\d\d(?: ?[ap]m)?$", re.I)
_WEEK_OR_MONTH = re.compile(r"(?:journal |week )?\d{4}[-_ ]?(?:K?W\d\d?|[-_ ][01]\d)", re.I)

_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_ISO = re.compile(
    r"(?P<year>(?:19|2\d)\d\d)(?<!\d{5})(?:(?P<gap>[-_./ ]?)|[年년] ?)"
    r"(?P<month>\d\d|(?<=\D)\d)(?:(?P=gap)|[月월] ?)(?P<day>\d\d|(?<=\D)\d)"
    r"(?:(?<=\d{8})[0-2]\d[0-5]\d(?:[0-5]\d)?)?(?!\d)"  # a time stamp goes on with the hour
)
_IN_UTC = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|\+00:?00)")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_MAY_BE_A_YEAR = re.compile(r"\d{4}|[./]\d\d")
_MOMENT = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d\d)",
    "MMMM": r"(?P<month>[^\W\d]+)",
    "MMM": r"(?P<month>[^\W\d]+)\.?",
    "MM": r"(?P<month>\d\d)",
    "M": r"(?P<month>\d\d?)",
    "Do": rf"(?P<day>\d\d?){_ORDINAL}",
    "DD": r"(?P<day>\d\d)",
    "D": r"(?P<day>\d\d?)",
    "d": r"\w+",
    "w": r"\d+",
}

_Reading = tuple[int | None, int, int]  # year, month, day


class Spelled(Struct, frozen=True):
    """A date in running text. `03/04/2026` has two readings, and `3 April` has no year."""

    start: int
    end: int
    readings: tuple[_Reading, ...]

    @property
    def date(self) -> dt.date | None:
        return _only_date(self.readings)


def _only_date(readings: Sequence[_Reading]) -> dt.date | None:
    year, month, day = readings[0]
    return dt.date(year, month, day) if year and len(readings) == 1 else None


@cache
def _other_spellings() -> tuple[re.Pattern[str], ...]:
    """A pattern that opens with a digit is searched for much faster than one that looks back."""
    month = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![^\W\d_])\.?"
    end_of_day = rf"(?!\d|[,.:]\d){_ORDINAL}"
    year = r"(?:(?:,? |[-_]| de )(?P<year>(?:19|20)\d\d)(?!\d))?"
    gap = "(?: the |[-_ ])"
    spellings = (
        r"(?P<day>\d(?<![\d.]\d)\d?)(?P<mark>[-_./])(?P<month>\d\d?)(?P=mark)"
        r"(?P<year>(?:19|20)\d\d|(?<=/)\d\d|(?<=\.\d\d\.)\d\d)(?!\d)",
        rf"(?P<day>\d(?<![\d,.]\d)\d?){end_of_day}(?: of | de |[-_ ])?{month}{year}",
        rf"(?<![^\W\d_])(?=[^\W\d_]++\.?{gap}\d){month}{gap}(?P<day>\d\d?){end_of_day}{year}",
    )
    return tuple(re.compile(spelling, re.I) for spelling in spellings)


def _reading(year: str | None, month: str, day: str) -> list[_Reading]:
    full_year = int(year) + (2000 if len(year) == 2 else 0) if year else None
    number = int(month) if month.isdecimal() else MONTHS.get(fold(month), 0)
    try:
        dt.date(2000 if full_year is None else full_year, number, int(day))
    except ValueError:
        return []
    return [(full_year, number, int(day))]


def _readings(found: re.Match[str]) -> list[_Reading]:
    year, month, day = found.group("year", "month", "day")
    readings = _reading(year, month, day)
    # Only with dots is the day always first.
    if found.groupdict().get("mark", ".") != "." and int(day) != int(month):
        readings += _reading(year, day, month)
    return readings


def spelled_dates(text: str) -> Iterator[Spelled]:
    text = text if text.isascii() else _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    yield from (found := list(_find(_ISO, text)))
    text = _blanked(text, found)
    if any(map(str.isdecimal, text)):
        for spelling in _other_spellings():
            yield from (found := list(_find(spelling, text)))
            text = _blanked(text, found)


def _find(spelling: re.Pattern[str], text: str) -> Iterator[Spelled]:
    for found in spelling.finditer(text):
        if readings := _readings(found):
            yield Spelled(found.start(), found.end(), tuple(readings))


def _blanked(text: str, dates: list[Spelled]) -> str:
    """The text with the same offsets, in which no other spelling can claim those dates."""
    parts: list[str] = []
    at = 0
    for date in dates:
        parts += text[at : date.start], "\0" * (date.end - date.start)
        at = date.end
    return "".join(parts) + text[at:]


@lru_cache(maxsize=4096)
def date_in(text: str) -> dt.date | None:
    """The first whole date that has only one reading."""
    found = _ISO.search(text)
    if found and (readings := _reading(*found.group("year", "month", "day"))):
        return _only_date(readings)  # most are spelled so, and need no search for the others
    dates = spelled_dates(text) if _MAY_BE_A_YEAR.search(text) else ()
    return next(filter(None, (spelled.date for spelled in dates)), None)


def local_day(value: str) -> dt.date | None:
    """Of a property. Programs write the time in UTC, where it may be another day."""
    with suppress(ValueError, OverflowError, OSError):
        if _IN_UTC.fullmatch(value) and "00:00:00" not in value:  # or it stands for a whole day
            return dt.datetime.fromisoformat(value).astimezone().date()
    return date_in(value)


@lru_cache(maxsize=1024)
def opens_with_date(line: str) -> bool:
    """Nothing but a weekday stands before it."""
    first = next(spelled_dates(line[:40]), None)
    return first is not None and _BESIDE_A_DAY.issuperset(words(line[: first.start]))


def is_ambiguous(text: str) -> bool:
    return any(len(spelled.readings) > 1 for spelled in spelled_dates(text))


def names_only_a_period(name: str, is_dated: bool) -> bool:
    """`2026-03-17 Tue`, `Journal 2026-W12` or `2026-03`, but not `2026-03-17 1400`."""
    if not is_dated:
        return bool(_WEEK_OR_MONTH.fullmatch(name))
    date = next(spelled_dates(name), None)
    rest = _blanked(name, [date]) if date else re.sub(r"\d+(?:st|nd|rd|th)?", " ", name)
    return all(word in _BESIDE_A_DAY or word in MONTHS for word in words(rest))


@lru_cache(maxsize=1024)
def is_only_a_day(heading: str) -> bool:
    """`2026-03-17`, `Tuesday 17 March 09:00` or `Tuesday`."""
    heading = _TIME_OF_DAY.sub("", heading)
    has_day = len(heading) < 40 and (fold(heading) in WEEKDAYS or any(spelled_dates(heading)))
    return has_day and names_only_a_period(heading, True)


def date_of_file(path: str, formats: tuple[str, ...]) -> dt.date | None:
    """The date in a note's name, by the editor's own format if it has one."""
    stem = path.rpartition(".")[0]
    for pattern in map(_moment_pattern, formats):
        found = pattern.search(stem) if pattern else None
        if found and (readings := _reading(found["year"], found["month"], found["day"])):
            return _only_date(readings)
    name = stem.rpartition("/")[2]
    return date_in(stem[-10:] if len(name) == 2 else name)  # as in 2026/03/17.md


@cache
def _moment_pattern(moment: str) -> re.Pattern[str] | None:
    """For a moment.js format. None if it does not give a whole date, as a weekly note's does."""
    parts: list[str] = []
    named: set[str] = set()
    # Backwards, because the name's own fields count, and a folder may repeat them.
    for token in reversed(re.findall(r"\[.*?\]|Do|YYYY|YY|M{1,4}|DD?|d+|[wW]+|.", moment)):
        part = _MOMENT.get(token[0].lower() if token[0] in "dwW" else token)
        if part and (group := re.search(r"\?P<\w+>", part)):
            part = part.replace(group[0], "?:") if group[0] in named else part
            named.add(group[0])
        parts.append(part or re.escape(token.strip("[]")))
    return re.compile(r"(?<!\d)" + "".join(parts[::-1]) + r"(?!\d)") if len(named) == 3 else None
