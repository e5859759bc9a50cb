"""When a subject was last in touch, and what is open with it."""

import datetime as dt

from msgspec import Struct


class Activity(Struct, frozen=True):
    """As it stands on one day."""

    last_contact: dt.date | None
    open_tasks: int
    overdue_tasks: int
    next_due: dt.date | None  # today or later: an earlier one is counted as overdue


class Timeline(Struct, frozen=True, array_like=True, gc=False):
    """The days from which a subject's activity follows, so that midnight changes nothing stored."""

    contacts: tuple[dt.date, ...] = ()  # the last one, and those of notes dated ahead
    open_tasks: int = 0
    dues: tuple[dt.date, ...] = ()
    events: tuple[dt.date, ...] = ()  # all that is coming, tasks included

    def on(self, today: dt.date) -> Activity:
        return Activity(
            max((day for day in self.contacts if day <= today), default=None),
            self.open_tasks,
            sum(due < today for due in self.dues),
            min((due for due in self.dues if due >= today), default=None),
        )

    def next_event(self, today: dt.date) -> dt.date | None:
        return min((day for day in self.events if day >= today), default=None)
