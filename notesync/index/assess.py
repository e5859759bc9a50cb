"""Brings a subject's fingerprint and record into line with its sources and its block."""

import datetime as dt

from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.model import Notice, Record, Source, Subject, Summary, Treatment, Trigger
from notesync.plan.verdict import is_current
from notesync.sources.fingerprint import fingerprint, on_day, valid_days
from notesync.store.state import Store


def sources_of(store: Store, subject: str, now: float) -> list[Source]:
    return on_day(store.sources.of(subject), dt.date.fromtimestamp(now))


def assess(store: Store, settings: Settings, path: str, now: float) -> None:
    subject, sources = store.subjects[path], sources_of(store, path, now)
    is_overview = subject.is_overview
    read_from = {path} if is_overview else {path, *(source.path for source in sources)}
    noticed = sorted(read_from & store.notices.keys())
    broken = (_unreadable(file, store.notices[file], path) for file in noticed)
    store.subjects[path] = replace(
        subject,
        fingerprint=fingerprint(settings.kinds[subject.kind], sources),
        empty=all(source.path == path and source.is_properties for source in sources),
        unreadable=next(filter(None, broken), ""),
        valid=subject.valid if is_overview else valid_days(sources, dt.date.fromtimestamp(now)),
    )
    reconcile(store, path, now, sources)


def _unreadable(file: str, notice: Notice, subject: str) -> str:
    if notice.treatment is not Treatment.UNREADABLE:
        return ""
    where = "the note" if file == subject else f"its source {file}"
    line = f" (line {notice.line})" if notice.line else ""
    return f"{where} cannot be read{line}. {notice.message}".rstrip(".")


def reconcile(store: Store, path: str, now: float, sources: list[Source] | None = None) -> None:
    subject, record = store.subjects[path], store.record(path)
    if record.fingerprint != subject.fingerprint:
        record = replace(
            record,
            fingerprint=subject.fingerprint,
            recorded=store.history.recorded(path, subject.fingerprint),
            unwritten=False,
            restored=False,
            needs_usd=0.0,
        )
    if is_current(subject, record):
        if record.basis != subject.fingerprint:
            store.history.set_basis(path, sources or sources_of(store, path, now))
        record = _as_current(store, subject, record, now)
    elif subject.empty and not subject.block and not subject.is_overview:
        record = replace(record, stale_since=0.0, tainted=False, forced=False)
    else:
        record = replace(record, stale_since=record.stale_since or now)
    store.records[path] = record


def _as_current(store: Store, subject: Subject, record: Record, now: float) -> Record:
    assert subject.block
    if not record.recorded or record.recorded.text != subject.block.text:
        # Written by another machine, or before the state was lost. Its clock starts now.
        found = Summary(now, Trigger.FOUND, subject.block)
        recorded = store.history.add(subject.path, subject.fingerprint, found)
        record = replace(record, recorded=recorded, verified_at=now)
    served = record.slots if subject.slot == record.slots[1] else (record.slots[1], subject.slot)
    return replace(
        record,
        basis=subject.fingerprint,
        stale_since=record.stale_since if record.forced else 0.0,
        unwritten=False,
        tainted=False,
        takes_over="",
        slots=served,
    )


def is_out_of_date(subject: Subject, today: dt.date) -> bool:
    return not subject.valid[0] < today <= subject.valid[1]
