"""A subject's sources as they stand on one day."""

import datetime as dt
from collections.abc import Iterable
from operator import attrgetter

from notesync.model.sources import Flag, Source
from notesync.sources.fingerprint import flagged


def on_day(sources: Iterable[Source], today: dt.date) -> list[Source]:
    """The sources as they stand that day, each once, in the order of the vault."""
    from notesync.sources.copies import without_copies  # with patterns that a quiet run never needs

    unique: dict[str, Source] = {}
    for source in sorted(without_copies(sources), key=attrgetter("path", "line")):
        task = source.task
        if task and task.due and task.due < today and task.open and not source.flag:
            source = flagged(source, Flag.OVERDUE)
        unique.setdefault(source.id, source)
    return list(unique.values())


def valid_days(sources: Iterable[Source], today: dt.date) -> tuple[dt.date, dt.date]:
    """The due dates on either side of today: between them, no task becomes overdue."""
    dues = [s.task.due for s in sources if s.task and s.task.due and s.task.open]
    return (
        max((due for due in dues if due < today), default=dt.date.min),
        min((due for due in dues if due >= today), default=dt.date.max),
    )
