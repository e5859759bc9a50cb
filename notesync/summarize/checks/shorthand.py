"""What people's shorthand may stand for, since a good model spells it out."""

import datetime as dt
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from notesync.notes.dates import MONTHS
from notesync.notes.relative_dates import WEEKDAYS, Relative, resolve_relative
from notesync.summarize.checks.facts import ENGLISH_NUMBERS, Day
from notesync.text import fold, words
from notesync.words import FUNCTION_WORDS

_SPELLED_OUT = {"xmas": "christmas", "nye": "new year eve", "gcal": "google calendar"}
_LETTERS = re.compile(r"[^\W\d_]+")
_VOWEL = re.compile("[aeiou]")
_TWO_NUMBERS = re.compile(r"(?<![\d/.,])(\d\d?)[/.](\d\d?)(?![\d/])")  # 4/14, 14/4 and 15.5.
_MONTH_THEN_DAY = re.compile(r"\b([a-z]{3,9})(\d\d?)\b", re.I)  # jun1
_DAY_ALONE = re.compile(r"(?<!\d)(\d\d?)(?:st|nd|rd|th|\.(?!\d)|[日号])|\b(?:le|el|il) (\d\d?)\b")
_SPAN = re.compile(
    rf"\b(\d{{1,3}}|an?|{'|'.join(ENGLISH_NUMBERS)}) ?(?:more |extra )?"
    r"(?:(d|days?|tagen?|jours?|días?)|w|wks?|weeks?|wochen?|semaines?|semanas?)\b|\bnet ?(\d\d)\b",
    re.I,
)
# These name some day nearby, in words that we do not resolve to one.
_SOME_DAY_SOON = re.compile(
    r"\b(?:eow|eom|(?:next|nxt|this|last) wk|nxt week|weekend|wknd|wkend|y['’]?day|yest|tm[rw]|tmrw"
    r"|tomo|(?:days?|d|wks?|weeks?) ago|mañana|anoche|anteayer|domani|ieri|amanhã|ontem|anteontem"
    r"|hier soir|d['’]hier|завтра|вчера|wczoraj|jutro|igår|imorgon|пн|вт|ср|чт|пт)\b"
    r"|понедельник|вторник|сред[ау]|четверг|пятниц|-feira|(?:lune|marte|mercole|giove|vener)dì"
    r"|周[一二三四五六日]|星期|曜|明[天日]|昨[天日]|[下来]周|来週|요일",
    re.I,
)
_MONTHS_OFF = re.compile(r"\b(?:next|last|\d\d?) ?(?:mos?|mths?|months?|monat\w*|mois)\b", re.I)
_QUARTER = re.compile(r"\bq([1-4])\b", re.I)
_SOON = range(-7, 32)
_MOST_SPANS = 8


def days_meant(text: str, written: dt.date | None, spelled: Collection[Day]) -> set[Day]:
    """Every day that the text may speak of, beyond the `spelled` ones."""
    days: set[Day] = set()
    for one, other in _TWO_NUMBERS.findall(text):
        days |= {(None, int(one), int(other)), (None, int(other), int(one))}
    days |= {(None, MONTHS.get(fold(m), 0), int(d)) for m, d in _MONTH_THEN_DAY.findall(text)}
    if written:
        with suppress(OverflowError, ValueError):  # a note dated at the end of the calendar
            near = set(_near(text, written))
            near |= set(_moved(text, {written, *near, *_dated([*spelled, *days], written.year)}))
            days |= {(day.year, day.month, day.day) for day in near}
    return {day for day in days if 1 <= day[1] <= 12}


def days_in_figures(text: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Those that are surely no amount, such as "4/14" and "15.5.", each way round."""
    for found in _TWO_NUMBERS.finditer(text):
        one, other = map(int, found.groups())
        days = [(m, d) for m, d in ((one, other), (other, one)) if 1 <= m <= 12 and 1 <= d <= 31]
        if days and ("/" in found[0] or text.startswith(".", found.end())):
            yield found[0], days


def _near(text: str, written: dt.date) -> Iterator[dt.date]:
    for relative in resolve_relative(text, written):
        yield from (*relative.readings, relative.latest)
    weekdays, is_vague = weekdays_in(text), bool(_SOME_DAY_SOON.search(text))
    numbers = {int(one or other) for one, other in _DAY_ALONE.findall(text)}
    for offset in _SOON:
        day = written + dt.timedelta(offset)
        if is_vague or day.day in numbers or (offset < 14 and day.weekday() in weekdays):
            yield day


def in_words(text: str, written: dt.date) -> Iterator[tuple[str, Relative]]:
    """Dates such as "next Friday". One with its day in figures stays true as it is."""
    for relative in resolve_relative(text, written):
        said = text[relative.start : relative.end]
        if not any(map(str.isdecimal, said[:2] + said[-4:])):
            yield said, relative


def weekdays_in(text: str) -> set[int]:
    """Also "thurs" and "Mondays"."""
    said = {word.removesuffix("s") for word in words(text) if len(word) > 2}
    said = {word for word in said if len(word) > 2} - {"die", "don", "son", "mar"}
    return {day for name, day in WEEKDAYS.items() if name.startswith(tuple(said))}


def months_meant(text: str) -> set[int]:
    """Those of "Q2". After "in 6 mos" it may be any."""
    if _MONTHS_OFF.search(text):
        return set(range(1, 13))
    return {3 * int(quarter) - back for quarter in _QUARTER.findall(text) for back in range(3)}


def _dated(days: Collection[Day], this_year: int) -> Iterator[dt.date]:
    for year, month, day in days:
        with suppress(ValueError):
            yield dt.date(year or this_year, month, day)


def _moved(text: str, days: Collection[dt.date]) -> Iterator[dt.date]:
    """As in "pushed back by a week", and "due 7 days before"."""
    for typed, in_days, net in _SPAN.findall(text)[:_MOST_SPANS]:
        number = int(typed) if typed.isdecimal() else ENGLISH_NUMBERS.get(fold(typed), 1)
        span = dt.timedelta(int(net) if net else number if in_days else number * 7)
        yield from (moved for day in days for moved in (day - span, day + span))


def spelled_out(text: str) -> str:
    return " ".join(_SPELLED_OUT[word] for word in words(text) if word in _SPELLED_OUT)


def abbreviations_in(text: str) -> set[str]:
    """Words that look shortened: "mtg", "QBO"."""
    found = set(_LETTERS.findall(text))
    short = {w for w in found if 1 < len(w) < 6 and (w.isupper() or not _VOWEL.search(w, 1))}
    return {fold(word) for word in short if word.isascii()} - FUNCTION_WORDS


def abbreviates(short: str, name: str) -> bool:
    """Its letters come in the name in their order. The last may be extra, as in "NYC"."""
    letters = iter(fold(name))
    needed = short[:-1] if len(short) > 2 and " " in name else short
    return short[0] == fold(name)[0] and all(letter in letters for letter in needed)
