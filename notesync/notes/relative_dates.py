"""Dates that mean something only beside the day they were written: "Friday", "12 Jan"."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from msgspec import Struct

from notesync.notes.dates import WEEKDAYS as WEEKDAYS
from notesync.notes.dates import spelled_dates
from notesync.text import fold


def _table(*rows: tuple[int, str]) -> dict[str, int]:
    return {word: number for number, words in rows for word in words.split(",")}


# These are also words and names, so they count only after a word such as "by".
_SHORT_WEEKDAYS = _table(*enumerate("mon tue,tues wed thu,thur,thurs fri sat sun".split()))
_DAYS_FROM_NOW = _table(
    (-2, "day before yesterday,vorgestern"),
    (-1, "yesterday,last night,gestern,ayer,gisteren"),
    (0, "today,tonight,eod,end of day,end of the day,heute,aujourd'hui,hoy,vandaag"),
    (1, "tomorrow,tmrw,morgen,demain"),
    (2, "day after tomorrow,übermorgen"),
)
_STEPS = _table(
    (-1, "last,letzte,letzten,letzter,vergangene,vergangenen,vorige,vorigen"),
    (0, "this,diese,diesen,dieser,dieses"),
    (1, "next,nächste,nächsten,nächster,kommende,kommenden"),
)
_COUNTS = _table(*enumerate("a,one,einem,einer two,zwei three,drei four,vier five six".split(), 1))
_UNITS = _table((1, "day,days,tag,tagen"), (7, "week,weeks,woche,wochen"))
_MONTH = ("month", "monat", "monats")
_LOOKS_AHEAD = "by,until,till,due,before,for,to,coming,deadline,bis,bis zum,ab,fällig".split(",")
_LOOKS_BACK = ("since", "seit")
_FUTURE = re.compile(r"\b(?:will|going to|wird|werden)\b|['’]ll\b", re.I)
_SENTENCE_END = re.compile(r"[.!?;\n]")
# "Guten Morgen" and "heute Morgen" are mornings, and "every Friday" is no one day.
_NO_DATE = re.compile(
    r"\b(?:(?:guten|heute|gestern|am|den|tag) morgen|(?:every|each|jeden|black|good|cyber) \w+"
    r"|the (?:last|next) \w+)$",
    re.I,
)
_DOTTED = re.compile(r"(?<![\w.])(\d\d?)\.(\d\d?)\.(?!\d)")
_NEAR_DAYS = 120  # further off than this, a date with no year could lie on either side

_Days = tuple[dt.date, ...]


class Relative(Struct, frozen=True):
    """A bare "on Friday" has two readings: the one before, and the one after."""

    start: int
    end: int
    readings: _Days  # the earliest first
    length: int = 1  # in days: "next week" is its Monday and the six days after

    @property
    def date(self) -> dt.date | None:
        """Its first day, if that is certain."""
        return self.readings[0] if len(self.readings) == 1 else None

    @property
    def latest(self) -> dt.date:
        """The last day that it can mean."""
        return self.readings[-1] + dt.timedelta(self.length - 1)


def resolve_relative(text: str, written: dt.date) -> list[Relative]:
    """The relative and yearless dates of a text that was written on that day, in their order."""
    found: list[Relative] = []
    for each in sorted([*_yearless(text, written), *_in_words(text, written)], key=_start):
        gap = each.start - found[-1].end if found else len(text)
        if (gap <= 2 and text[each.start].isdigit()) or (gap == 1 and found[-1].date == written):
            found.pop()  # of "Friday, 12 Jan" and "EOD Friday", the second half says which day
        if not found or each.start >= found[-1].end:
            found.append(each)
    dated = {spelled.start for spelled in spelled_dates(text)} if found else set()
    return [
        each
        for each in found
        if each.start in dated or dated.isdisjoint((each.end + 1, each.end + 2))
    ]


def _start(relative: Relative) -> int:
    return relative.start


def _yearless(text: str, written: dt.date) -> Iterator[Relative]:
    places = [
        (spelled.start, spelled.end, *spelled.readings[0][1:])
        for spelled in spelled_dates(text)
        if spelled.readings[0][0] is None
    ]
    places += ((*found.span(), int(found[2]), int(found[1])) for found in _DOTTED.finditer(text))
    for start, end, month, day in places:
        days = []
        for year in range(written.year - 1, written.year + 2):
            with suppress(ValueError):
                days.append(dt.date(year, month, day))
        near = [each for each in days if abs((each - written).days) <= _NEAR_DAYS]
        if readings := near or [each for each in days if abs((each - written).days) < 366]:
            yield Relative(start, end, tuple(readings))


@cache
def _words() -> re.Pattern[str]:
    def any_of(*words: str) -> str:
        return "|".join(sorted(words, key=len, reverse=True))

    step, lead = any_of(*_STEPS), any_of(*_LOOKS_AHEAD, *_LOOKS_BACK)
    return re.compile(
        rf"\b(?:(?:(?P<lead>{lead}):? (?:on |am )?)?(?P<words>(?:(?P<step>{step}) )?"
        rf"(?P<weekday>{any_of(*WEEKDAYS, *_SHORT_WEEKDAYS)})"
        rf"(?: (?P<which_week>{step}) (?:week|woche))?)"
        rf"|(?P<day>{any_of(*_DAYS_FROM_NOW)})"
        rf"|(?:(?:end of|ende)(?: the| der| des)?(?: (?P<ending>{step}))?|(?P<period>{step}))"
        rf" (?P<unit>week|woche|{any_of(*_MONTH)})"
        rf"|in (?P<count>\d\d?|{any_of(*_COUNTS)}) (?P<units>{any_of(*_UNITS)}))\b",
        re.I,
    )


def _in_words(text: str, written: dt.date) -> Iterator[Relative]:
    for found in _words().finditer(text):
        start, end = found.span("words" if found["weekday"] else 0)
        if _NO_DATE.search(text[max(start - 10, 0) : end]):
            continue
        said = {name: fold(value) for name, value in found.groupdict().items() if value}
        with suppress(KeyError):  # a letter that only the pattern takes for another, such as İ
            if "weekday" in said:
                sentence = _SENTENCE_END.split(text[max(start - 80, 0) : start])[-1]
                if days := _weekday(said, written, bool(_FUTURE.search(sentence))):
                    yield Relative(start, end, days)
            elif "unit" in said:
                first, length = _period(said, written)
                yield Relative(start, end, (first,), length)
            else:
                yield Relative(start, end, (written + dt.timedelta(_days_ahead(said)),))


def _days_ahead(said: dict[str, str]) -> int:
    if "day" in said:
        return _DAYS_FROM_NOW[said["day"]]
    count = said["count"]
    return (int(count) if count.isdecimal() else _COUNTS[count]) * _UNITS[said["units"]]


def _weekday(said: dict[str, str], written: dt.date, is_future: bool) -> _Days:
    name, lead, step = said["weekday"], said.get("lead"), _STEPS.get(said.get("step", ""))
    if name in _SHORT_WEEKDAYS and lead in (None, "for", "to") and step is None:
        return ()
    offset = (WEEKDAYS | _SHORT_WEEKDAYS)[name] - written.weekday()  # within the same week
    ahead, back = offset % 7, -(-offset % 7)
    if "which_week" in said:
        days = {offset + 7 * _STEPS[said["which_week"]]}
    elif step == 1:
        days = {ahead or 7, offset + 7}  # on a Monday, people differ on "next Friday"
    elif step == -1 or lead in _LOOKS_BACK:
        days = {back or -7}
    elif step == 0 or lead or is_future:
        days = {ahead}
    else:
        days = {back, ahead}
    return tuple(written + dt.timedelta(each) for each in sorted(days))


def _period(said: dict[str, str], written: dt.date) -> tuple[dt.date, int]:
    """The first day and the length of a week or a month, or of its end."""
    step = _STEPS[said.get("period") or said.get("ending") or "this"]
    if said["unit"] not in _MONTH:
        monday = written + dt.timedelta(7 * step - written.weekday())
        friday = monday + dt.timedelta(4)
        return (monday, 7) if "period" in said else (friday if step else max(friday, written), 1)
    month = written.year * 12 + written.month - 1 + step
    first, after = (dt.date(each // 12, each % 12 + 1, 1) for each in (month, month + 1))
    return (first, (after - first).days) if "period" in said else (after - dt.timedelta(1), 1)
