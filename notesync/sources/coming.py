"""What lies ahead: tasks that fall due, meetings, and the dates in properties and rows."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from notesync.config.statuses import meaning
from notesync.model.sources import Cells, Match, Source, SourceType
from notesync.notes.dates import spelled_dates
from notesync.notes.relative_dates import resolve_relative
from notesync.notes.tasks import task_words
from notesync.sources.contact import is_last_contact
from notesync.sources.telling import READ_CHARS, announced, is_meeting
from notesync.text import words
from notesync.words import STAGE_KEYS

_NOTICE = dt.timedelta(days=90)  # a meeting that was announced longer ago has probably moved
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z\[])|\n")
_NEXT_STEP_KEYS = ("next step", "next steps", "next action", "next_step", "next_action", "next")
_YEARLY_KEYS = frozenset(("birthday", "born", "anniversary"))
_RECORD_KEYS = frozenset(("created", "modified", "updated", "added"))


class Occasion(StrEnum):
    TASK = "task"
    MEETING = "meeting"  # a note or an entry that is dated ahead, or a line that announces one
    PROPERTY = "property"  # such as a renewal
    DEAL = "deal"  # a date in a row, such as that of its next step
    MENTION = "mention"  # any other date in a sentence


class Event(Struct, frozen=True):
    day: dt.date
    occasion: Occasion
    what: str  # the task, the meeting's title or line, the property's name, or the next step
    source: Source


def coming(sources: Iterable[Source], today: dt.date, days: int | None = None) -> list[Event]:
    """From today on, for that many more days or for ever, the soonest first."""
    found: dict[tuple[dt.date, str, str], Event] = {}
    for source in sources:
        for event in _events(source, today):
            if event.day >= today and (days is None or (event.day - today).days <= days):
                row = source.id if event.occasion is Occasion.DEAL else source.path
                found.setdefault((event.day, row, event.what), event)
    return sorted(found.values(), key=lambda event: (event.day, event.source.path))


def mentioned(sources: Iterable[Source], today: dt.date) -> Iterator[Event]:
    """The sentences that name a day to come, as in "The board votes on 12 January"."""
    for source in sources:
        written = source.date
        if source.task or source.cells or (written and today - written > _NOTICE):
            continue
        for sentence in _SENTENCE_END.split(source.text[:READ_CHARS]):
            if days := [day for day in _days_in(sentence, written) if day >= today]:
                yield Event(min(days), Occasion.MENTION, sentence.strip("- "), source)


def next_step(row: Source) -> str:
    return row.cell(*_NEXT_STEP_KEYS)


def is_step_overdue(row: Source, today: dt.date) -> bool:
    """By the date in its next step, or in a column such as "Next step date"."""
    days = [
        day
        for day, column in _dated_cells(row.cells, row.date or today, today)
        if _is_of_step(column)
    ]
    return bool(days) and max(days) < today


def _is_of_step(column: str) -> bool:
    return not {"next", "due", "follow"}.isdisjoint(words(column))


def _events(source: Source, today: dt.date) -> Iterator[Event]:
    if task := source.task:
        if task.open and task.due:
            yield Event(task.due, Occasion.TASK, task_words(source.text), source)
    elif source.type is SourceType.ROW:
        yield from _of_row(source, today)
    elif source.type is not SourceType.SUMMARY:
        yield from _of_note(source, today)
        for day, key in _dated_cells(source.cells, source.date or today, today):
            if day != source.date:
                yield Event(day, Occasion.PROPERTY, key, source)


def _of_row(row: Source, today: dt.date) -> Iterator[Event]:
    stage = words(row.cell(*STAGE_KEYS, "status"))
    if any(meaning(word) == "churned" for word in stage) and "won" not in stage:
        return
    for day, column in _dated_cells(row.cells, row.date or today, today):
        if "won" in stage and "close" in words(column):
            continue  # it was a forecast
        yield Event(day, Occasion.DEAL, (_is_of_step(column) and next_step(row)) or column, row)


def _of_note(source: Source, today: dt.date) -> Iterator[Event]:
    written = source.date
    if not written or today - written > _NOTICE:
        return
    is_whole_note = source.via.match in (Match.TITLE, Match.PROPERTY, Match.FOLDER)
    if is_whole_note and not source.dates_itself:
        if written > today or (written == today and is_meeting(source.title)):
            yield Event(written, Occasion.MEETING, source.title, source)
            return
    elif written > today and (source.dates_itself or source.via.match is not Match.OWN):
        yield Event(written, Occasion.MEETING, source.text.partition("\n")[0], source)
        return
    for day, clause in () if source.cells else announced(source.text, written):
        yield Event(day, Occasion.MEETING, clause, source)


@lru_cache(maxsize=1024)  # a row is a source for each subject that has a column in it
def _dated_cells(cells: Cells, near: dt.date, today: dt.date) -> list[tuple[dt.date, str]]:
    found = []
    for key, value in cells:
        if not any(map(str.isdecimal, value[:READ_CHARS])):
            continue
        named = {*words(key)}
        if named & _RECORD_KEYS or is_last_contact(key):
            continue
        for day in _days_in(value[:READ_CHARS], near):
            found.append((_next_anniversary(day, today) if named & _YEARLY_KEYS else day, key))
    return found


def _days_in(value: str, near: dt.date | None) -> Iterator[dt.date]:
    """Whole dates, and one like "12 Jan" in the year that puts it `near` that day."""
    for spelled in spelled_dates(value):
        if spelled.date:
            yield spelled.date
        elif near:
            for relative in resolve_relative(value[spelled.start : spelled.end], near):
                yield relative.latest


def _next_anniversary(day: dt.date, today: dt.date) -> dt.date:
    year = today.year + ((day.month, day.day) < (today.month, today.day))
    return dt.date(year, day.month, 1) + dt.timedelta(day.day - 1)  # 29 February may be 1 March
