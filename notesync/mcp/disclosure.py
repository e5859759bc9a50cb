"""What another program's model may be told: no more than a prompt could hold.

Each answer is built field by field, so nothing that is added to `status` or `why` gets out unseen.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from notesync.causes import IN_WORDS
from notesync.errors import UsageError
from notesync.health.checkup import last_checkup
from notesync.index.overviews import vouched_text
from notesync.model.calls import Trigger
from notesync.model.sources import Change, Source, SourceType
from notesync.model.subjects import Subject, Treatment
from notesync.plan.verdict import State, Verdict, is_current
from notesync.report.locate import called
from notesync.report.status import moment
from notesync.report.why import why
from notesync.store.ledger import Tally
from notesync.text import clip, listed
from notesync.vault import Vault

T = TypeVar("T")

MOST_SUBJECTS = 100
MOST_SOURCES = 40
MOST_CHANGES = 20
TEXT_CHARS = 500
SUMMARY_CHARS = 8000

# One answer for what is missing and what is hidden, so that neither can be told from the other.
_UNKNOWN = "No subject or source has that name or path.", "The status tool lists the subjects."
_URGENCY = (State.HELD, State.PARKED, State.WAITING, State.QUEUED, State.FRESH)


class UnknownError(UsageError):
    """A name that leads to no one note. Its message is safe to send."""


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


class Disclosure:
    """The vault, less its private, ignored and unreadable notes."""

    def __init__(self, vault: Vault) -> None:
        self._vault, self._store = vault, vault.store
        notices = vault.store.notices.items()
        closed = {path for path, notice in notices if notice.treatment is not Treatment.DOUBTFUL}
        self._files = vault.store.files.stamps.keys() - closed
        self._subjects = {p: s for p, s in vault.store.subjects.items() if p in self._files}

    def status(self, state: State | None, offset: int) -> Overview:
        vault, last = self._vault, last_checkup(self._vault)
        everyone = [self._freshness(*item) for item in vault.verdicts(self._subjects).items()]
        everyone.sort(key=lambda each: (_URGENCY.index(each.state), each.path))
        wanted = [each for each in everyone if state in (None, each.state)]
        failed = sorted({concern.check.value for concern in last.findings}) if last else []
        return Overview(
            vault.is_running,
            vault.inbox.paused,
            bool(vault.pause),
            SelfCheck(moment(last.at), last.healthy, failed) if last else None,
            self._store.ledger.total(),
            dict(Counter(each.state for each in everyone)),
            Part.of(wanted, MOST_SUBJECTS, offset),
        )

    def why(self, name: str) -> Explanation | Feeding:
        path = self._find(name)
        if path not in self._subjects:
            return Feeding(path, "source", Part.of(self._fed_by(path), MOST_SUBJECTS))
        found, sources = why(self._vault, path), self._sources(path)
        now = self._freshness(path, self._vault.verdicts([path])[path])
        last = None
        if was := found.last:
            changes = self._moved(was.changes, sources, was.change_count)
            last = LastRefresh(was.at, was.trigger, was.changed, changes)
        pending = self._moved(found.pending, sources, len(found.pending))
        return Explanation(path, now.kind, now.state, now.reason, pending, last, found.next)

    def summary(self, name: str, offset: int) -> Briefing:
        path = self._find(name)
        if path not in self._subjects:
            raise UnknownError(f"{path} is no subject.", "The why tool says which it feeds.")
        subject, record = self._subjects[path], self._store.record(path)
        now, text = self._freshness(path, self._vault.verdicts([path])[path]), self._text(subject)
        quotes = [
            Quote(s.id, s.type, s.path, s.line, s.date, s.flag_in_words, clip(s.text, TEXT_CHARS))
            for s in sorted(self._sources(path), key=lambda source: _own_then_newest(source, path))
        ]
        lacking = "It has no summary yet."
        if subject.block:
            lacking = "The text in the note may quote what is no longer shared."
        return Briefing(
            path,
            now.kind,
            now.state,
            now.reason,
            summary=clip(text, SUMMARY_CHARS) or None,
            withheld=None if text else lacking,
            current=bool(text) and is_current(subject, record),
            verified_at=moment(record.verified_at) if record.verified_at else None,
            sources=Part.of(quotes, MOST_SOURCES, offset),
        )

    def _find(self, name: str) -> str:
        """Only the index is searched. A name never reaches the file system, so it cannot probe."""
        matches = called(name.strip(), self._subjects, self._files)
        matches = [path for path in matches if path in self._subjects or self._fed_by(path)]
        if len(matches) > 1:
            raise UnknownError(f"That could be {listed(sorted(matches), 10)}.", "Give its path.")
        if not matches:
            raise UnknownError(*_UNKNOWN)
        return matches[0]

    def _fed_by(self, path: str) -> list[str]:
        return sorted(self._store.sources.from_file(path).keys() & self._subjects.keys())

    def _sources(self, path: str) -> list[Source]:
        """The sources of a file that cannot be read stay in the index, so they are dropped here."""
        return [source for source in self._vault.sources(path) if self._is_open(source)]

    def _is_open(self, source: Source) -> bool:
        if source.type is not SourceType.SUMMARY:
            return source.path in self._files
        return source.path in self._subjects and bool(self._text(self._subjects[source.path]))

    def _text(self, subject: Subject) -> str:
        store, path = self._store, subject.path
        behind = store.sources.of(path)
        if not is_current(subject, store.record(path)):
            # A note that was moved out of the vault's sight looks deleted, and taints nothing.
            behind += store.history.basis(path)
        return vouched_text(store, subject) if all(map(self._is_open, behind)) else ""

    def _moved(self, changes: Sequence[Change], sources: list[Source], total: int) -> Part[Moved]:
        allowed = [change for change in changes if change.path in self._files]
        moved = [
            Moved(change.change, change.path, change.line, _as_it_stands(change, sources))
            for change in allowed[:MOST_CHANGES]
        ]
        unrecorded = total - len(changes)
        return Part(moved, len(allowed) - len(moved) + unrecorded, None)

    def _freshness(self, path: str, verdict: Verdict) -> Freshness:
        """A verdict's detail may name other files, or quote a reply or a provider's error."""
        return Freshness(path, self._subjects[path].kind, verdict.state, IN_WORDS[verdict.cause])


def _own_then_newest(source: Source, subject: str) -> tuple[bool, int, str, int]:
    age = -(source.date or dt.date.min).toordinal()
    return source.path != subject, age, source.path, source.line


def _as_it_stands(change: Change, sources: Iterable[Source]) -> str | None:
    """A change's new text, if a source still says that."""
    lines = change.after.removesuffix("…").split("\n")
    for source in sources if change.after else ():
        if source.path == change.path:
            if all(line in source.text for line in lines):
                return clip(change.after, TEXT_CHARS)
            if change.after.startswith(f"{source.text} ("):  # only what is around it changed
                return clip(source.text, TEXT_CHARS)
    return None
