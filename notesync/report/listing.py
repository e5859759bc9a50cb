"""Every subject's last contact and open tasks."""

import datetime as dt
from collections.abc import Iterable

from msgspec import Struct

from notesync.errors import UsageError
from notesync.model.subjects import Subject
from notesync.text import fold
from notesync.vault import Vault


class Listed(Struct):
    path: str
    kind: str
    status: str
    last_contact: dt.date | None
    open_tasks: int
    overdue_tasks: int
    next_due: dt.date | None
    title: str
    next_date: dt.date | None  # of a task, a meeting, a renewal or a deal's next step

    @classmethod
    def of(cls, subject: Subject, today: dt.date) -> "Listed":
        activity = subject.timeline.on(today)
        return cls(
            subject.path,
            subject.kind,
            subject.status,
            activity.last_contact,
            activity.open_tasks,
            activity.overdue_tasks,
            activity.next_due,
            subject.title,
            subject.timeline.next_event(today),
        )


class Listing(Struct):
    today: dt.date
    subjects: list[Listed]


def listing(
    vault: Vault,
    kind: str | None = None,
    quiet: int | None = None,
    among: Iterable[Subject] | None = None,
) -> Listing:
    """By kind and name. With `quiet`, those not in touch for that many days, the longest first."""
    today, wanted = dt.date.fromtimestamp(vault.clock()), kind and _kind_called(vault, kind)
    rows = [
        Listed.of(subject, today)
        for subject in (vault.store.subjects.values() if among is None else among)
        if not subject.is_overview and (not wanted or subject.kind == wanted)
    ]
    rows.sort(key=lambda row: (row.kind, fold(row.title), row.path))
    if quiet is not None:
        rows = [r for r in rows if not r.last_contact or (today - r.last_contact).days >= quiet]
        rows.sort(key=lambda row: row.last_contact or dt.date.min)
    return Listing(today, rows)


def _kind_called(vault: Vault, word: str) -> str:
    """By its name, or as its folder might be called: "clients", "People"."""
    kinds = {name: kind for name, kind in vault.settings.kinds.items() if not kind.note}
    if word in kinds:
        return word
    from notesync.sources.subjects import Recognizer

    if kind := Recognizer(kinds, {}).kind_by_folder(f"{word}/a.md", "a"):
        return kind
    raise UsageError(f"There is no kind {word!r} to list.", f"The kinds are: {', '.join(kinds)}.")
