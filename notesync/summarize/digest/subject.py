"""The digest of a client, project or person: what is late, the news, next tasks and deals."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from notesync.model.replies import Claim
from notesync.model.sources import Flag, Match, Progress, Source, SourceType
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import news, phrases
from notesync.summarize.digest.phrases import (
    Groups,
    by_date,
    by_due,
    say,
    say_task,
    sentence,
    stage_of,
)
from notesync.summarize.selection import is_own_properties
from notesync.text import count, fold, listed, words

_MOST = 3  # of each group
_PART_CHARS = 80  # of a role, status or stage in the headline


def summary(assignment: Assignment) -> tuple[Claim, Groups]:
    subject = _Subject(assignment)
    groups = [subject.overdue(), subject.news(), subject.to_do(), subject.deals()]
    # Background only fills the room that current matters leave.
    spare = max(assignment.kind.max_points - sum(map(len, groups)), 0)
    return subject.headline(), [*groups, list(islice(subject.background(), min(spare, _MOST)))]


class _Subject:
    def __init__(self, assignment: Assignment) -> None:
        self._path, self._title = assignment.subject.path, assignment.subject.title
        self._sources = sources = assignment.sources
        self._properties = next(filter(is_own_properties, sources), None)
        self._open = by_due(s for s in sources if s.task and s.task.open)
        self._rows = [s for s in sources if s.type is SourceType.ROW]
        self._deals = [row for row in self._rows if stage_of(row)]
        self._prose = [s for s in sources if not s.task and not s.cells]
        dated = by_date(s for s in self._prose if s.date)
        self._news = news.latest(dated, _says_something)

    def headline(self) -> Claim:
        parts = list(self._standing)
        if not parts and self._description:
            parts.append(self._description)
        if self._open:
            overdue = sum(task.flag is Flag.OVERDUE for task in self._open)
            late = f", {overdue:,} overdue" if overdue else ""
            parts.append(_claim(count(len(self._open), "open task") + late, self._open[0]))
        if self._news:
            parts.append(_claim(f"Last news {self._news[0].date}", self._news[0]))
        # This also keeps the headline from being a copy of a property, which is taken for ours.
        if len(parts) < 2 and not self._open and not self._news:
            others = {source.path for source in self._sources} - {self._path}
            said = f"Mentioned in {count(len(others), 'other note')}" if others else "No news yet"
            parts.append(_claim(said, self._sources[0]))
        cited = dict.fromkeys(source for part in parts for source in part.sources)
        return Claim(" ".join(part.text for part in parts), tuple(cited))

    def overdue(self) -> list[Claim]:
        late = (task for task in self._open if task.flag is Flag.OVERDUE)
        return [say_task(task, "Overdue") for task in _first(late)]

    def to_do(self) -> list[Claim]:
        in_time = (task for task in self._open if task.flag is not Flag.OVERDUE)
        return [say_task(task, "To do") for task in _first(in_time)]

    def news(self) -> list[Claim]:
        return [say(source, str(source.date)) for source in self._news]

    def deals(self) -> list[Claim]:
        claims = []
        for row in self._deals[:_MOST]:
            is_ours = fold(self._title) in (fold(phrases.plain(value)) for _, value in row.cells)
            text, step = phrases.deal(row, with_client=not is_ours), phrases.next_step(row)
            if step and not any(fold(step) in fold(task.text) for task in self._open):
                text += f". Next step: {step}"
            claims.append(_claim(f"Pipeline: {text}", row))
        return claims

    def background(self) -> Iterator[Claim]:
        """The most telling first."""
        done = by_date(s for s in self._sources if s.task and s.task.progress is Progress.DONE)
        yield from (say(s, "Done") for s in _first(done, 1 if self._open or self._news else 2))
        if self._standing and self._description:
            yield self._description
        tables = [row for row in self._rows if not stage_of(row) and row.path != self._path]
        yield from (say(row, row.title) for row in by_date(tables)[:2])
        yield from self._ties()
        elsewhere = [s for s in self._prose if not s.date and s.path != self._path]
        # Elsewhere, a name is often just an entry in an index, so it takes a whole sentence.
        sentences = (s for s in elsewhere if s.text.endswith((".", "。")) and "\n" not in s.text)
        yield from map(say, _first(filter(_stands_alone, sentences), 2))

    @cached_property
    def _standing(self) -> list[Claim]:
        """Role, status and pipeline stage."""
        found = []
        if own := self._properties:
            role, company = own.cell("role"), own.cell("company", "org")
            found.append((f"{role}, {company}" if role and company else role, own))
            found.append((own.cell("status"), own))
        if self._deals:
            stages = list(dict.fromkeys(map(stage_of, self._deals)))
            found.append((f"Pipeline: {', '.join(stages[:_MOST])}", self._deals[0]))
        return [_claim(text, source, _PART_CHARS) for text, source in found if phrases.plain(text)]

    @cached_property
    def _description(self) -> Claim | None:
        """What the subject is, in its own note's words."""
        if self._properties and phrases.plain(said := self._properties.cell("description")):
            return _claim(phrases.opening(said), self._properties)
        own = (s for s in self._prose if not s.date and s.path == self._path)
        return next(map(say, filter(_stands_alone, own)), None)

    def _ties(self) -> Iterator[Claim]:
        """The notes that name the subject in a property, by the name of that property."""
        covered = {source.path for source in self._news}
        roles: dict[str, dict[str, Source]] = {}
        for tie in by_date(s for s in self._sources if s.is_properties):
            role = tie.via.detail if tie.via.match is Match.PROPERTY else ""
            if role not in ("", "description") and tie.path not in covered:
                status = tie.cell("status")
                name = f"{tie.title} ({status})" if status else tie.title
                roles.setdefault(role, {})[name] = tie
        for role, notes in sorted(roles.items()):
            shown = dict(islice(notes.items(), _MOST))
            others = " and others" if len(notes) > _MOST else ""
            text = f"Linked from {listed(list(shown))}{others}, as {role}."
            yield Claim(text, tuple(tie.id for tie in shown.values()))


def _claim(text: str, source: Source, limit: int = phrases.LINE_CHARS) -> Claim:
    text = phrases.shortened(phrases.plain(text), limit)
    return Claim(sentence(text[:1].upper() + text[1:]), (source.id,))


def _first(sources: Iterable[Source], most: int = _MOST) -> list[Source]:
    return list(islice(filter(phrases.wording, sources), most))


def _says_something(source: Source) -> bool:
    """A bare link is a mention, but makes a poor line."""
    text = phrases.wording(source)
    return len(words(text)) > 2 or (len(text) > 5 and not text.isascii())


def _stands_alone(source: Source) -> bool:
    """A note that only lists the subject, as its author perhaps, is not about it."""
    if source.via.match is Match.PROPERTY or news.weight(source.text) < 0:
        return False
    return _says_something(source)
