"""A subject's last contact and open tasks, from its sources."""

import datetime as dt
from collections.abc import Container, Sequence

from notesync.model.activity import Activity, Timeline
from notesync.model.sources import Source
from notesync.sources.coming import coming
from notesync.sources.contact import contacts


def activity(
    sources: Sequence[Source], today: dt.date, subjects: Container[str] = (), kind: str = ""
) -> Activity:
    """Of the sources as they stand that day. See `contacts` for `subjects` and `kind`."""
    return timeline(sources, today, subjects, kind).on(today)


def timeline(
    sources: Sequence[Source], today: dt.date, subjects: Container[str] = (), kind: str = ""
) -> Timeline:
    """Its contacts hold from yesterday on, which a change of time zone can bring back."""
    yesterday, days = today - dt.timedelta(1), set()
    for day, _ in contacts(sources, subjects, kind):
        days.add(day)
        if day <= yesterday:
            break
    tasks = [source.task for source in sources if source.task and source.task.open]
    return Timeline(
        tuple(sorted(days)),
        len(tasks),
        tuple(sorted(task.due for task in tasks if task.due)),
        tuple(sorted({event.day for event in coming(sources, today)})),
    )
