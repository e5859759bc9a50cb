"""What to know of a subject before meeting them."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, takewhile

from msgspec import Struct

from notesync.model.calls import Trigger
from notesync.model.sources import Change, Match, Source, SourceType, sure
from notesync.model.subjects import Subject
from notesync.notes.block import OPEN_ITEM, lines_of
from notesync.notes.tasks import task_words
from notesync.plan.verdict import is_current
from notesync.report.items import Item, event_text, is_deal, one_line
from notesync.sources.activity import activity
from notesync.sources.changes import describe, diff
from notesync.sources.coming import Occasion, coming, mentioned
from notesync.sources.contact import contacts
from notesync.sources.difference import stands_in
from notesync.sources.task_owners import Owners
from notesync.vault import Vault

_MOST_VERSIONS = 50  # of the history, searched for what changed
_MOST_CHANGES = 200
_MOST_PEOPLE = 20
_ROLE_KEYS = ("role", "job title", "job_title", "position", "title")


class Owed(Struct):
    text: str
    path: str
    line: int
    due: dt.date | None
    overdue: bool
    owner: str | None  # None: the user


class Person(Struct):
    name: str
    path: str
    line: int
    role: str
    last_contact: dt.date | None


class Prep(Struct):
    path: str
    title: str
    kind: str
    status: str
    today: dt.date
    summary: list[str]  # the headline, and then the points
    current: bool
    last_contact: dt.date | None
    last_contact_notes: list[Item]
    since: list[Item]
    you_owe: list[Owed]
    they_owe: list[Owed]
    deals: list[Item]
    people: list[Person]
    coming: list[Item]  # without the tasks, which have their dates above


class Preparer:
    """It knows only the `subjects` that it is given, and what `sources_of` lets it see."""

    def __init__(
        self,
        vault: Vault,
        subjects: Mapping[str, Subject],
        sources_of: Callable[[str], list[Source]],
    ) -> None:
        self._vault, self._subjects, self._all_sources_of = vault, subjects, sources_of
        self._today = dt.date.fromtimestamp(vault.clock())

    def prep(self, path: str, summary: list[str]) -> Prep:
        subject, sources, today = self._subjects[path], self._sources_of(path), self._today
        day, contact = self._last_contact(sources, subject.kind)
        people = self._people(subject, sources, contact)
        owed = self._owed(sources, [person.name for person in people])
        story = [line for line in summary if not line.startswith(OPEN_ITEM)]
        told = {source.id for source in contact}
        matches = is_current(subject, self._vault.store.record(path)) and not subject.unreadable
        return Prep(
            path,
            subject.title,
            subject.kind,
            subject.status,
            today,
            story,
            bool(story) and matches,
            day,
            [Item.of(source, day) for source in contact],
            self._since(path, day, [source for source in sources if source.id not in told]),
            [task for task in owed if not task.owner],
            [task for task in owed if task.owner],
            [Item.of(row, None) for row in self._deals(subject, sources)],
            people,
            self._coming(sources),
        )

    def _sources_of(self, path: str) -> list[Source]:
        return sure(self._all_sources_of(path))

    def _last_contact(
        self, sources: list[Source], kind: str
    ) -> tuple[dt.date | None, list[Source]]:
        past = (each for each in contacts(sources, self._subjects, kind) if each[0] <= self._today)
        if not (last := next(past, None)):
            return None, []
        same_day = [last, *takewhile(lambda each: each[0] == last[0], past)]
        found = list({source.id: source for _, source in same_day}.values())
        # What is still open is listed as owed.
        told = [s for s in found if not (s.task and s.task.open)] or found[:1]
        return last[0], sorted(told, key=lambda source: bool(source.task or source.cells))

    def _since(self, path: str, day: dt.date | None, sources: list[Source]) -> list[Item]:
        """What is dated after the last contact, and what has no date but was seen to change."""
        if not day:
            return []
        items, seen = [], list(islice(self._changes(path, day), _MOST_CHANGES))
        for source in sources:
            if source.task and source.task.open:
                continue
            date = (source.task and source.task.done) or source.date
            if date and day < date <= self._today and not source.is_properties:
                items.append(Item.of(source, date))
            elif (source.task or source.cells or not date) and (
                changed := next((each for each in seen if stands_in(each[1], source)), None)
            ):
                at, change = changed
                items.append(Item.of(source, at, change.after if source.is_properties else ""))
        return sorted(items, key=lambda item: item.date or dt.date.max, reverse=True)

    def _changes(self, path: str, day: dt.date) -> Iterator[tuple[dt.date, Change]]:
        history = self._vault.store.history
        if basis := history.basis(path):
            edits = diff(sure(basis), self._sources_of(path))
            yield from ((self._today, describe(edit)) for edit in edits)
        for _, summary in islice(history.of(path), _MOST_VERSIONS):
            at = dt.date.fromtimestamp(summary.at)
            if at <= day:
                return
            if summary.trigger not in (Trigger.FIRST, Trigger.UPGRADE):
                yield from ((at, change) for change in summary.changes)

    def _coming(self, sources: list[Source]) -> list[Item]:
        events = [e for e in coming(sources, self._today) if e.occasion is not Occasion.TASK]
        told = {(event.day, event.source.path) for event in events}
        events += [e for e in mentioned(sources, self._today) if (e.day, e.source.path) not in told]
        events.sort(key=lambda event: event.day)
        return [Item.of(event.source, event.day, event_text(event)) for event in events]

    def _owed(self, sources: list[Source], involved: list[str]) -> list[Owed]:
        names: dict[bool, list[str]] = {True: [], False: []}
        for subject in self._subjects.values():
            names[subject.kind == "person"] += subject.identity.names
        owners = Owners(self._vault.settings.me, names[True], names[False], involved)
        owed = [
            Owed(
                one_line(task_words(source.text)),
                source.path,
                source.line,
                task.due,
                bool(task.due and task.due < self._today),
                owners.of(source),
            )
            for source in sources
            if (task := source.task) and task.open
        ]
        return sorted(owed, key=lambda each: each.due or dt.date.max)

    def _deals(self, subject: Subject, sources: list[Source]) -> list[Source]:
        """A contact's are also those of the client that they work for."""
        if subject.kind == "person":
            for client in self._named_in(subject.path):
                theirs = self._sources_of(client) if self._subjects[client].kind == "client" else []
                if any(each.path == subject.path and each.is_properties for each in theirs):
                    sources = sources + theirs
        rows = {s.id: s for s in sources if s.type is SourceType.ROW and is_deal(s)}
        return list(rows.values())

    def _people(self, subject: Subject, sources: list[Source], met: list[Source]) -> list[Person]:
        """Those whose properties name it, and those named in its note or at the last contact."""
        found = [source.path for source in sources if source.is_properties]
        found += self._named_in(subject.path)
        for source in met[:_MOST_PEOPLE]:
            is_whole_note = source.via.match in (Match.TITLE, Match.PROPERTY, Match.FOLDER)
            found += self._named_in(source.path, None if is_whole_note else source.line)
        people = [
            other
            for path in dict.fromkeys(found)
            if (other := self._subjects.get(path)) and other.kind == "person" and other != subject
        ]
        known = map(self._person, people[:_MOST_PEOPLE])
        return sorted(known, key=lambda each: each.last_contact or dt.date.min, reverse=True)

    def _named_in(self, file: str, line: int | None = None) -> list[str]:
        return [
            path
            for path, sources in sorted(self._vault.store.sources.from_file(file).items())
            if path in self._subjects and any(line in (None, s.line) for s in sure(sources))
        ]

    def _person(self, person: Subject) -> Person:
        sources = self._sources_of(person.path)
        own = [source for source in sources if source.path == person.path and source.is_properties]
        role = one_line(own[0].cell(*_ROLE_KEYS)) if own else ""
        last = activity(sources, self._today, self._subjects).last_contact
        return Person(person.title, person.path, 1, "" if role == person.title else role, last)


def prep(vault: Vault, path: str) -> Prep:
    subjects = vault.store.subjects
    block = subjects[path].block
    return Preparer(vault, subjects, vault.sources).prep(
        path, lines_of(block.body) if block else []
    )
