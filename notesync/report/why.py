"""Why one note is as it is."""

import datetime as dt

from msgspec import Struct

from notesync.model.calls import Call, Trigger
from notesync.model.records import Summary
from notesync.model.sources import Change, Source, SourceType
from notesync.model.subjects import Subject, Treatment
from notesync.notes.block import headline_of
from notesync.plan.verdict import State, Verdict, ages_out_at
from notesync.privacy.places.git_boundary import withheld
from notesync.report.hidden import KeptBack, kept_back
from notesync.report.status import moment
from notesync.sources.changes import describe, diff
from notesync.text import count
from notesync.vault import Vault


class Feed(Struct):
    """A source, as it is shown."""

    id: str
    type: str
    path: str
    line: int
    text: str
    matched: str
    flag: str
    sure: bool

    @classmethod
    def of(cls, source: Source) -> "Feed":
        is_summary = source.type is SourceType.SUMMARY
        matched = "a summary that it is built from" if is_summary else str(source.via)
        return cls(
            source.id,
            source.type,
            source.path,
            source.line,
            source.text,
            matched,
            source.flag_in_words,
            source.is_sure,
        )


class Last(Struct):
    at: dt.datetime
    trigger: Trigger
    changed: bool
    changes: tuple[Change, ...]
    change_count: int
    source_count: int
    headline_changed: bool
    undone: bool
    left_out: int
    cut: int
    call: Call | None


class Why(Struct):
    path: str
    state: str  # of a note that is no subject: source, unused or ignored
    reason: str
    fingerprint: str | None = None
    sources: list[Feed] = []
    pending: list[Change] = []
    last: Last | None = None
    next: str = ""
    failure: str = ""
    feeds: dict[str, list[Feed]] = {}  # the sources that it holds, by their subject
    kept_back: list[KeptBack] = []
    unread: int = 0  # sources that no prompt has held yet


def why(vault: Vault, path: str) -> Why:
    store = vault.store
    feeds = {
        subject: list(map(Feed.of, sources))
        for subject, sources in sorted(store.sources.from_file(path).items())
        if subject != path and subject in store.subjects
    }
    kept = kept_back(vault, path)
    if path not in store.subjects:
        return Why(path, *_as_no_subject(vault, path, len(feeds)), feeds=feeds, kept_back=kept)
    subject, record = store.subjects[path], store.record(path)
    verdict, sources = vault.verdicts([path])[path], vault.sources(path)
    basis = store.history.basis(path) if verdict.state is not State.FRESH else []
    is_new = not subject.block and not subject.empty and verdict.state is not State.FRESH
    return Why(
        path,
        verdict.state,
        verdict.reason,
        subject.fingerprint,
        sources=list(map(Feed.of, sources)),
        pending=list(map(describe, diff(basis, sources))) if basis or is_new else [],
        last=_last(vault, path),
        next=_next(vault, subject, verdict),
        failure=record.failure,
        unread=vault.unread(path),
        feeds=feeds,
        kept_back=kept,
    )


def _as_no_subject(vault: Vault, path: str, fed: int) -> tuple[str, str]:
    if excluded := vault.index.catalog.rules.for_path(path):
        return "ignored", f"It lies in {excluded[0]}/. {excluded[1].message}"
    notice = vault.store.notices.get(path)
    if notice and notice.treatment is not Treatment.DOUBTFUL:
        return "ignored", (f"Line {notice.line}: " if notice.line else "") + notice.message
    if path not in vault.store.files.stamps:
        return (
            "ignored",
            "Only notes, canvases and tables are read, and no hidden or linked ones.",
        )
    if not fed and withheld(vault.store, path).ignored_by:
        return "ignored", "It is no subject, and feeds none."
    if fed:
        return "source", f"It is no subject. It feeds {count(fed, 'summary', 'summaries')}."
    return "unused", (
        "It mentions no subject, and is none itself: it has `notesync: false`, or no kind matches "
        "its type, tags or folder."
    )


def _last(vault: Vault, path: str) -> Last | None:
    entries = (summary for _, summary in vault.store.history.of(path) if not summary.block.edited)
    last: Summary | None = next(entries, None)
    if not last or last.trigger is Trigger.FOUND:
        return None
    before = next(entries, None)
    return Last(
        moment(last.at),
        Trigger.RESTORED if last.trigger is Trigger.UNDO else last.trigger,
        last.changed,
        last.changes,
        last.change_count,
        last.source_count,
        headline_changed=not before or headline_of(before.block) != headline_of(last.block),
        undone=last.trigger is Trigger.UNDO,
        left_out=last.left_out,
        cut=last.cut,
        call=last.call,
    )


def _next(vault: Vault, subject: Subject, verdict: Verdict) -> str:
    if verdict.state is State.QUEUED:
        return "now" if vault.is_running else "at the next `notesync run`"
    if verdict.state is not State.FRESH:
        return f"at {moment(verdict.until):%Y-%m-%d %H:%M:%S}" if verdict.until else ""
    if schedule := vault.settings.kinds[subject.kind].schedule:
        return f"at {moment(schedule.next(vault.clock())):%Y-%m-%d %H:%M}, if its sources moved"
    days = []
    if subject.valid[1] < dt.date.max:
        days.append((subject.valid[1] + dt.timedelta(1), "a task becomes overdue"))
    if age_out := ages_out_at(subject, vault.store.record(subject.path), vault.settings):
        limit = vault.settings.age_out(subject.status)
        days.append((moment(age_out).date(), f"status {subject.status}, {limit:g} days"))
    return "when a source changes" + (", or on {} ({})".format(*min(days)) if days else "")
