"""Which sources tell of a contact that took place, and on what day.

What a dated note says of a subject is a contact, unless it is a plan, a reminder, a remark on
silence or work done alone. Nobody talks to a project, so there the work counts too.
"""

import datetime as dt
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from notesync.model.sources import Match, Progress, Source
from notesync.notes.dates import date_in
from notesync.notes.tasks import task_words
from notesync.sources.telling import (
    Telling,
    opens_a_meeting,
    opens_a_plan,
    telling,
    telling_of_done,
)
from notesync.text import fold, words

_LAST_CONTACT_KEYS = frozenset(
    f"last {word}"
    for word in "contact contacted activity touch touched call meeting met spoke seen".split()
)
_BY_NAME = (Match.NAME, Match.TAG, Match.TIE)
_UNDER = (Match.UNDER_HEADING, Match.UNDER_MENTION, Match.UNDER_LEAD_IN)
_NOT_HELD = frozenset("planned scheduled upcoming tentative cancelled canceled postponed".split())


def contacts(
    sources: Sequence[Source], subjects: Container[str] = (), kind: str = ""
) -> Iterator[tuple[dt.date, Source]]:
    """Each contact with its day, newest first. Those of notes dated ahead are among them.

    The date of one of the `subjects`' own notes says when it was made, and is no contact.
    """
    by_path = groupby(sorted(sources, key=attrgetter("path")), attrgetter("path"))
    files = {path: list(group) for path, group in by_path}
    stated = [(day, source, True) for source in sources if (day := _stated_day(source))]
    dated = [(day, source, False) for source in sources if (day := _day(source, subjects))]
    counting = {Telling.EXCHANGE, Telling.WORK} if kind == "project" else {Telling.EXCHANGE}
    notes: dict[str, _Note] = {}
    for day, source, is_stated in sorted(stated + dated, key=lambda each: each[0], reverse=True):
        if source.path not in notes:
            notes[source.path] = _Note(files[source.path])
        if is_stated or notes[source.path].told_by(source, day) & counting:
            yield day, source


def is_last_contact(key: str) -> bool:
    """Whether a property or column is like "Last contacted" or "last_activity_date"."""
    return key[:4].lower() == "last" and " ".join(words(key)[:2]) in _LAST_CONTACT_KEYS


def _stated_day(source: Source) -> dt.date | None:
    days = [date_in(value) for key, value in source.cells if is_last_contact(key)]
    return max(filter(None, days), default=None)


def _day(source: Source, subjects: Container[str]) -> dt.date | None:
    if source.task and source.task.done:
        return source.task.done
    is_standing = source.via.match is Match.OWN or source.path in subjects
    return None if is_standing and not source.dates_itself else source.date


class _Note:
    """What one file says of the subject."""

    def __init__(self, sources: list[Source]) -> None:
        self._has_body = not all(source.is_properties for source in sources)
        self._is_called_off = any(
            source.is_properties and fold(source.cell("status")) in _NOT_HELD for source in sources
        )
        self._not_done = {
            source.text.partition("\n")[0]
            for source in sources
            if source.task and source.task.progress is not Progress.DONE
        }

    def told_by(self, source: Source, day: dt.date) -> set[Telling]:
        match, task = source.via.match, source.task
        if self._is_called_off or not self._not_done.isdisjoint(source.above):
            return set()
        if match is Match.MAIL:
            return {Telling.EXCHANGE}
        if source.is_properties and not task:
            # With a body, that tells whether the meeting was held.
            return set() if self._has_body else {Telling.EXCHANGE}
        told = set()
        if task and task.progress is Progress.DONE:
            told.add(telling_of_done(task_words(source.text)))
        headings = source.above if match is Match.OWN else (source.title, *source.above)
        if day != source.date or any(opens_a_plan(heading, day) for heading in headings):
            return told
        # What is noted under "Call with Tern" shows that there was one, even if it is a task.
        if match in _UNDER and any(map(opens_a_meeting, source.above)):
            return {Telling.EXCHANGE}
        name = source.via.detail.strip('"') if match in _BY_NAME else ""
        return told if task else telling(source.text, name, day)
