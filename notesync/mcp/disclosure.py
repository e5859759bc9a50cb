"""What another program's model may be told: no more than a prompt could hold.

Each answer is built field by field, so nothing that is added to `status` or `why` gets out unseen.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from notesync.causes import IN_WORDS
from notesync.errors import UsageError
from notesync.health.checkup import last_checkup
from notesync.health.troubles import troubles
from notesync.index.overviews import vouched_text
from notesync.mcp.answers import (
    Briefing,
    Explanation,
    Feeding,
    Freshness,
    LastRefresh,
    Moved,
    Overview,
    Part,
    Preparation,
    Quote,
    SelfCheck,
    Subjects,
)
from notesync.model.sources import Change, Source, SourceType, sure
from notesync.model.subjects import Subject, Treatment
from notesync.plan.verdict import State, Verdict, is_current
from notesync.report.listing import listing
from notesync.report.locate import called, partly_called, suggestion
from notesync.report.prep import Preparer
from notesync.report.status import moment
from notesync.report.why import why
from notesync.sources.activity import timeline
from notesync.sources.difference import stands_in
from notesync.text import clip, listed
from notesync.vault import Vault

MOST_SUBJECTS = 100
MOST_SOURCES = 40
MOST_CHANGES = 20
MOST_ITEMS = 20  # in each part of a preparation
TEXT_CHARS = 500
SUMMARY_CHARS = 8000

# One answer for what is missing and what is hidden, so that neither can be told from the other.
_UNKNOWN = "No subject or source has that name or path."
_URGENCY = (State.HELD, State.PARKED, State.WAITING, State.QUEUED, State.FRESH)


class UnknownError(UsageError):
    """A name that leads to no one note. Its message is safe to send."""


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
        verdicts = vault.verdicts(self._subjects)
        everyone = [self._freshness(*item) for item in verdicts.items()]
        everyone.sort(key=lambda each: (_URGENCY.index(each.state), each.path))
        wanted = [each for each in everyone if state in (None, each.state)]
        failed = sorted({concern.check.value for concern in last.findings}) if last else []
        return Overview(
            vault.is_running,
            vault.inbox.paused,
            bool(vault.pause),
            list(dict.fromkeys(str(c.check) for c in troubles(vault, verdicts) if c.is_fault)),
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
        path = self._find_subject(name)
        subject, record = self._subjects[path], self._store.record(path)
        now, text = self._freshness(path, self._vault.verdicts([path])[path]), self._text(subject)
        quotes = [
            Quote(s.id, s.type, s.path, s.line, s.date, s.flag_in_words, clip(s.text, TEXT_CHARS))
            for s in sorted(self._sources(path), key=lambda source: _own_then_newest(source, path))
        ]
        return Briefing(
            path,
            now.kind,
            now.state,
            now.reason,
            summary=clip(text, SUMMARY_CHARS) or None,
            withheld=None if text else _why_withheld(subject),
            current=bool(text) and is_current(subject, record),
            verified_at=moment(record.verified_at) if record.verified_at else None,
            sources=Part.of(quotes, MOST_SOURCES, offset),
        )

    def subjects(self, kind: str | None, quiet: int | None, offset: int) -> Subjects:
        try:
            found = listing(self._vault, kind, quiet, map(self._as_shown, self._subjects.values()))
        except UsageError as error:
            raise UnknownError(error.problem, error.remedy) from None
        return Subjects(found.today, Part.of(found.subjects, MOST_SUBJECTS, offset))

    def prep(self, name: str) -> Preparation:
        is_whole = called(name.strip(), self._subjects, self._subjects)
        partly = [] if is_whole else partly_called(name, self._subjects)
        path = partly[0] if len(partly) == 1 else self._find_subject(name)
        subject = self._subjects[path]
        if subject.is_overview:
            raise UnknownError(f"{path} is an overview.", "The summary tool gives it.")
        now, text = self._freshness(path, self._vault.verdicts([path])[path]), self._text(subject)
        found = Preparer(self._vault, self._subjects, self._sources).prep(path, text.splitlines())
        return Preparation(
            path,
            now.kind,
            now.state,
            now.reason,
            today=found.today,
            status=found.status,
            summary=clip("\n".join(found.summary), SUMMARY_CHARS) or None,
            withheld=None if text else _why_withheld(subject),
            current=found.current,
            last_contact=found.last_contact,
            last_contact_notes=Part.of(found.last_contact_notes, MOST_ITEMS),
            since=Part.of(found.since, MOST_ITEMS),
            you_owe=Part.of(found.you_owe, MOST_ITEMS),
            they_owe=Part.of(found.they_owe, MOST_ITEMS),
            deals=Part.of(found.deals, MOST_ITEMS),
            people=Part.of(found.people, MOST_ITEMS),
            coming=Part.of(found.coming, MOST_ITEMS),
        )

    def _as_shown(self, subject: Subject) -> Subject:
        """Its stored dates and counts also rest on files that can no longer be read."""
        if not subject.unreadable:
            return subject
        today = dt.date.fromtimestamp(self._vault.clock())
        days = timeline(self._sources(subject.path), today, self._subjects, subject.kind)
        return replace(subject, timeline=days)

    def _find_subject(self, name: str) -> str:
        path = self._find(name)
        if path not in self._subjects:
            raise UnknownError(f"{path} is no subject.", "The why tool says which it feeds.")
        return path

    def _find(self, name: str) -> str:
        """Only the index is searched. A name never reaches the file system, so it cannot probe."""
        matches = called(name.strip(), self._subjects, self._files)
        matches = [path for path in matches if path in self._subjects or self._fed_by(path)]
        if len(matches) > 1:
            raise UnknownError(f"That could be {listed(sorted(matches), 10)}.", "Give its path.")
        if not matches:
            remedy = suggestion(name, self._subjects) or "The list tool shows the subjects."
            raise UnknownError(_UNKNOWN, remedy)
        return matches[0]

    def _fed_by(self, path: str) -> list[str]:
        return sorted(self._subjects.keys() & self._store.sources.fed_by(path))

    def _sources(self, path: str) -> list[Source]:
        """The sure ones. Those of a file that cannot be read stay in the index, but not here."""
        return [source for source in sure(self._vault.sources(path)) if self._is_open(source)]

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


def _why_withheld(subject: Subject) -> str:
    if subject.block:
        return "The text in the note may quote what is no longer shared."
    return "It has no summary yet."


def _own_then_newest(source: Source, subject: str) -> tuple[bool, int, str, int]:
    age = -(source.date or dt.date.min).toordinal()
    return source.path != subject, age, source.path, source.line


def _as_it_stands(change: Change, sources: Iterable[Source]) -> str | None:
    """A change's new text, if a source still says that."""
    for source in sources:
        if stands_in(change, source):
            return clip(change.after, TEXT_CHARS)
        if source.path == change.path and change.after.startswith(f"{source.text} ("):
            return clip(source.text, TEXT_CHARS)  # only what is around it changed
    return None
