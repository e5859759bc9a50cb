"""The shape of each tool's answer."""

import datetime as dt
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from notesync.model.calls import Trigger
from notesync.model.sources import SourceType
from notesync.plan.verdict import State
from notesync.report.items import Item
from notesync.report.listing import Listed
from notesync.report.prep import Owed, Person
from notesync.store.ledger import Tally

T = TypeVar("T")


class Part(Struct, Generic[T]):
    """Some of a list. `left_out` counts what did not fit, and never what is hidden."""

    items: list[T]
    left_out: int
    next_offset: int | None

    @classmethod
    def of(cls, items: Sequence[T], most: int, offset: int | None = None) -> "Part[T]":
        """With no `offset`, the rest cannot be asked for."""
        end = (offset or 0) + most
        shown = list(items[offset:end])
        return cls(
            shown, len(items) - len(shown), end if offset is not None and items[end:] else None
        )


class Freshness(Struct):
    path: str
    kind: str
    state: State
    reason: str


class SelfCheck(Struct):
    at: dt.datetime
    healthy: bool
    failed: list[str]  # the names of the checks: their messages name files


class Overview(Struct):
    running: bool
    paused: bool
    provider_paused: bool
    troubles: list[str]  # by name, the worst first
    check: SelfCheck | None
    calls: Tally
    states: dict[State, int]
    subjects: Part[Freshness]


class Quote(Struct):
    id: str
    type: SourceType
    path: str
    line: int
    date: dt.date | None
    flag: str
    text: str


class Moved(Struct):
    """A change without its old text, which may since have been moved somewhere private."""

    change: str
    path: str
    line: int
    text: str | None


class LastRefresh(Struct):
    at: dt.datetime
    trigger: Trigger
    changed: bool
    changes: Part[Moved]


class Explanation(Freshness):
    pending: Part[Moved]
    last: LastRefresh | None
    next: str


class Feeding(Struct):
    """Of a note that is no subject."""

    path: str
    state: str
    feeds: Part[str]


class Briefing(Freshness):
    summary: str | None
    withheld: str | None  # why there is no summary
    current: bool
    verified_at: dt.datetime | None
    sources: Part[Quote]


class Subjects(Struct):
    today: dt.date
    subjects: Part[Listed]


class Preparation(Freshness):
    today: dt.date
    status: str
    summary: str | None
    withheld: str | None
    current: bool
    last_contact: dt.date | None
    last_contact_notes: Part[Item]
    since: Part[Item]
    you_owe: Part[Owed]
    they_owe: Part[Owed]
    deals: Part[Item]
    people: Part[Person]
    coming: Part[Item]
