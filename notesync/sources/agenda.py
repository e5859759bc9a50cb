"""The sources of the morning brief and the weekly review, picked from everyone else's."""

import datetime as dt
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Flag, Progress, Seen, Source, SourceType
from notesync.model.subjects import Subject
from notesync.notes.tasks import task_words
from notesync.sources import deals
from notesync.sources.coming import Event, Occasion, coming, is_step_overdue
from notesync.sources.contact import contacts
from notesync.sources.fingerprint import flagged, identified
from notesync.text import fold, short_hash

DAYS_AHEAD = 7
QUIET_AFTER = dt.timedelta(days=14)
STALLED_AFTER = dt.timedelta(days=7)
_MOST_NEXT_STEPS = 8  # with no date this week. A whole CRM would crowd out the rest.
_RESTING = ("paused", "churned")


_Place = tuple[str, int, str]


class Agenda(Struct, dict=True):
    today: dt.date
    since: dt.date  # the day of the run before
    before: Seen | None  # what that run saw
    subjects: list[tuple[Subject, list[Source]]]
    changed_on: Mapping[str, dt.date]  # when each subject's sources were last seen to change
    tasks: list[Source]
    pipeline: list[Source]

    def seen(self) -> Seen:
        stages = {deals.key(row): _stage(row) for row in self.pipeline}
        return Seen(frozenset(map(_as_seen, self._everything.values())), stages)

    def brief(self) -> list[Source]:
        picked = {s.id: self._picked(s, Flag.OVERDUE) for s in self._due_before(self.today)}
        events = coming(filter(self._is_live, self._everything.values()), self.today, DAYS_AHEAD)
        ahead = {event.source.id for event in events}
        for source in self._moved():
            picked[source.id] = self._flagged_as_moved(source)
        for row in islice(self._next_steps(ahead | picked.keys()), _MOST_NEXT_STEPS):
            is_late = is_step_overdue(row, self.today)
            picked[row.id] = flagged(row, Flag.OVERDUE if is_late else Flag.NEXT_STEP)
        return [*picked.values(), *map(self._coming, events), *self._quiet(Flag.QUIET)]

    def weekly_review(self) -> list[Source]:
        picked = []
        for source in self._moved():
            if source.task and source.task.progress is Progress.DONE:
                picked.append(self._picked(source, Flag.FINISHED))
            elif source.type is SourceType.ROW:
                picked.append(self._flagged_as_moved(source))
        late = self._due_before(self.today - STALLED_AFTER)
        picked += [self._picked(source, Flag.STALLED) for source in late]
        return [*picked, *self._stalled_projects(), *self._quiet(Flag.STALLED)]

    @cached_property
    def _everything(self) -> dict[str, Source]:
        of_subjects = (source for _, sources in self.subjects for source in sources)
        # A subject's copy says how it matched, so it takes the place of the others.
        every = (*self.tasks, *self.pipeline, *of_subjects)
        return {source.id: source for source in every}

    @cached_property
    def _owners(self) -> dict[_Place, list[Subject]]:
        """By source: the clients that it is about, or else its other subjects."""
        owners: dict[_Place, list[Subject]] = {}
        for subject, sources in self.subjects:
            for source in sources:
                owners.setdefault(_place(source), []).append(subject)
        return {
            source: [subject for subject in subjects if subject.kind == "client"] or subjects
            for source, subjects in owners.items()
        }

    def _owners_of(self, source: Source) -> list[Subject]:
        as_in_the_note = self._everything.get(source.id, source)  # an event's text is rewritten
        return self._owners.get(_place(as_in_the_note), [])

    def _is_live(self, source: Source) -> bool:
        owners = self._owners_of(source)
        return not owners or any(owner.status != "churned" for owner in owners)

    def _picked(self, source: Source, flag: Flag, moved_from: str = "") -> Source:
        """Out of its note, a line must say whom it is about."""
        owners = self._owners_of(source)
        if len(owners) == 1 and fold(name := owners[0].title) not in fold(source.text):
            source = replace(source, about=name, above=(name, *source.above))
        return flagged(source, flag, moved_from)

    def _due_before(self, day: dt.date) -> Iterator[Source]:
        for source in self.tasks:
            task = source.task
            if task and task.open and task.due and task.due < day and self._is_live(source):
                yield source

    def _coming(self, event: Event) -> Source:
        source = event.source
        if source.task and event.day == self.today:
            return self._picked(source, Flag.DUE_TODAY)
        if not source.task:
            # The rest of a note or of its properties is not what is coming.
            what = event.what
            if event.occasion is Occasion.PROPERTY:
                what = what.replace("_", " ").capitalize()
            if event.occasion is Occasion.DEAL:
                what = " – ".join(filter(None, (deals.name(source), what)))
            kind = SourceType.PASSAGE
            source = replace(source, type=kind, text=what, cells=(), above=(), flag=None)
        return self._picked(replace(source, falls_on=event.day), Flag.COMING)

    def _next_steps(self, taken: set[str]) -> Iterator[Source]:
        for row in self.pipeline:
            is_open = not deals.is_closed(row) and self._is_live(row)
            if is_open and row.id not in taken and deals.next_step(row):
                yield row

    def _moved(self) -> Iterator[Source]:
        for source in self._everything.values():
            task = source.task
            date = (task and task.done) or source.date
            is_ahead = date and date > self.today
            if is_ahead or source.is_properties or not self._is_worth_telling(source):
                continue
            if self.before is None:
                # With no run to compare with, only a date can show that something is recent.
                if date and self.since <= date:
                    yield source
            elif source.id not in self.before.ids and _as_seen(source) not in self.before.ids:
                # An old passage can become a source through a new alias, and is no news.
                is_old = date and date < self.since - STALLED_AFTER
                if not is_old or (task and not task.done and not task.open):
                    yield source

    def _is_worth_telling(self, source: Source) -> bool:
        """An open task with a date shows when that comes near."""
        task = source.task
        if task and task.open:
            return not task.due and self._is_live(source)
        return not task or task.progress in (Progress.DONE, Progress.CANCELLED)

    def _flagged_as_moved(self, source: Source) -> Source:
        was = self.before.stages.get(deals.key(source), "") if self.before and source.cells else ""
        return self._picked(source, Flag.MOVED, was if was != _stage(source) else "")

    def _in_play(self, kind: str) -> Iterator[tuple[Subject, list[Source]]]:
        return ((s, of) for s, of in self.subjects if s.kind == kind and s.status not in _RESTING)

    def _quiet(self, flag: Flag) -> Iterator[Source]:
        """For each client with no recent contact, the last one, or word that there was none."""
        paths = {subject.path for subject, _ in self.subjects}
        for client, sources in self._in_play("client"):
            past = (each for each in contacts(sources, paths) if each[0] <= self.today)
            day, last = next(past, (None, None))
            if not (day and last):
                yield _never_contacted(client, flag)
            elif self.today - day >= QUIET_AFTER:
                yield _silent_since(day, last, client, flag)

    def _stalled_projects(self) -> Iterator[Source]:
        """Work on a project needs no contact, so any change to it counts."""
        for project, sources in self._in_play("project"):
            dated = [
                (day, source)
                for source in sources
                if (day := (source.task and source.task.done) or source.date) and day <= self.today
            ]
            if dated:
                day, last = max(dated, key=lambda each: (each[0], each[1].id))
                if self.today - max(day, self.changed_on.get(project.path, day)) >= QUIET_AFTER:
                    yield _silent_since(day, last, project, Flag.STALLED)


def _silent_since(day: dt.date, last: Source, subject: Subject, flag: Flag) -> Source:
    if last.cells:
        last = replace(last, type=SourceType.PASSAGE, text=last.title, cells=())
    return flagged(replace(last, date=day), flag, silent=subject.title)


def _never_contacted(client: Subject, flag: Flag) -> Source:
    text = f"No contact with {client.title} is on record."
    source = Source("", SourceType.PASSAGE, client.path, 1, text, client.title, flag=flag)
    return identified(source)


def _as_seen(source: Source) -> str:
    """An open task that is rolled over to another day has not moved."""
    is_open = source.task and source.task.open
    return short_hash(fold(task_words(source.text))) if is_open else source.id


def _stage(row: Source) -> str:
    return deals.stage(row) or row.cell("status")


def _place(source: Source) -> _Place:
    """Unlike its id, the same for a subject that has it under a lead-in, and for the agenda."""
    return source.path, source.line, source.text
