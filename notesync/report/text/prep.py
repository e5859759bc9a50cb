"""`prep`, on one screen however much there is to say."""

import datetime as dt
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from notesync.config.commands import command_on
from notesync.report.items import Item
from notesync.report.prep import Owed, Person, Prep
from notesync.report.text import COLUMNS, Line, Tone, day_in_words, days_ago, some
from notesync.text import clip

_SCREEN_LINES = 38
# Ever less of each section, and of each entry, until all fits.
_SIZES = ((8, 220), (6, 150), (4, 150), (3, 150), (3, 75), (2, 75), (1, 75))


class _Entry(NamedTuple):
    lead: str  # such as a date, which is never cut off
    text: str
    place: str
    tone: Tone = ""


def prep_lines(prep: Prep, everything: bool) -> list[Line]:
    if everything:
        return list(_lines(prep, None, 1000))
    screens = [list(_lines(prep, most, chars)) for most, chars in _SIZES]
    return next((lines for lines in screens if len(lines) <= _SCREEN_LINES), screens[-1])


def _lines(prep: Prep, most: int | None, chars: int) -> Iterator[Line]:
    today, last = prep.today, prep.last_contact
    about = ", ".join(filter(None, (prep.kind, prep.status)))
    yield Line(f"{prep.title} ({about})  {prep.path}", "strong")
    yield from _summary(prep, most, chars)
    if not last:
        yield Line("Last contact: none on record", "strong")
    when = f"{day_in_words(last, today)}, {days_ago(last, today)}" if last else ""
    sections = {
        f"Last contact: {when}": [_item(item) for item in prep.last_contact_notes],
        "Since then": [_item(item, today) for item in prep.since],
        "You owe": [_owed(task, today) for task in prep.you_owe],
        "They owe": [_owed(task, today) for task in prep.they_owe],
        "Deal": [_item(item) for item in prep.deals],
        "People": [_person(person, today) for person in prep.people],
        "Coming": [_item(item, today) for item in prep.coming],
    }
    for title, entries in sections.items():
        if entries:
            yield Line(title, "strong")
            yield from _entries(entries, most, chars)
    if not prep.you_owe and not prep.they_owe:
        yield Line("No task is open.", "faint")


def _summary(prep: Prep, most: int | None, chars: int) -> Iterator[Line]:
    if not prep.summary:
        yield Line("It has no summary.", "faint")
        return
    if prep.current:
        yield Line("Summary (current)", "strong")
    else:
        yield Line(f"Summary (out of date: see {command_on('why', prep.path)})", "warning")
    headline, *points = prep.summary
    shown, rest = some(points, most, "--all")
    yield from map(Line, _wrapped(clip(headline, 2 * chars), "  "))
    for point in shown:
        yield from map(Line, _wrapped(clip(point, 2 * chars), "  - "))
    yield from rest


def _entries(entries: Sequence[_Entry], most: int | None, chars: int) -> Iterator[Line]:
    """Each with its file and line at the right margin, on its last line if there is room."""
    shown, rest = some(entries, most, "--all")
    for entry in shown:
        *lines, last = _wrapped(entry.lead + clip(entry.text, chars), "  - ")
        yield from (Line(line, entry.tone) for line in lines)
        if len(last) + 2 + len(entry.place) <= COLUMNS:
            yield Line(last + entry.place.rjust(COLUMNS - len(last)), entry.tone)
        else:
            yield from (Line(last, entry.tone), Line(entry.place.rjust(COLUMNS), "faint"))
    yield from rest


def _wrapped(text: str, lead: str) -> list[str]:
    first, *rest = wrap(text, COLUMNS - len(lead), break_on_hyphens=False) or [""]
    return [lead + first, *(" " * len(lead) + line for line in rest)]


def _item(item: Item, today: dt.date | None = None) -> _Entry:
    lead = f"{day_in_words(item.date, today)}: " if item.date and today else ""
    return _Entry(lead, item.text, f"{item.path}:{item.line}")


def _owed(task: Owed, today: dt.date) -> _Entry:
    lead = ""
    if task.due:
        lead = f"{'Overdue since' if task.overdue else 'Due'} {day_in_words(task.due, today)}: "
    return _Entry(lead, task.text, f"{task.path}:{task.line}", "warning" if task.overdue else "")


def _person(person: Person, today: dt.date) -> _Entry:
    last = person.last_contact
    text = ", ".join(filter(None, (person.name, person.role)))
    heard = f" ({days_ago(last, today)})" if last else ""
    return _Entry("", text + heard, f"{person.path}:{person.line}")
