"""The digest of a client, project or person: what other notes say of it, and nothing else."""

from collections.abc import Iterable
from itertools import islice

from notesync.model.replies import Claim
from notesync.model.sources import Flag, Match, Source, SourceType
from notesync.notes import links
from notesync.sources import deals
from notesync.sources.coming import Occasion, coming
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import news, phrases
from notesync.summarize.digest.phrases import Groups, by_date, by_due, say, say_task, tell
from notesync.summarize.digest.weight import Weight, weight
from notesync.text import fold

_MOST = 3  # of each group
_MOST_UNDATED_WEIGHED = 40
# Whoever writes of one of these, writes about it. A topic is mostly named in passing.
_DEALT_WITH = ("client", "project", "person")
_STATING = ("is", "are", "was", "were", "has")  # after its name, they say something of a topic


def summary(assignment: Assignment) -> tuple[Claim | None, Groups]:
    """There is no headline when there is nothing to say."""
    subject = _Subject(assignment)
    told = [tell(line.source) for line in subject.news]
    remarks, pipeline = subject.remarks(), subject.pipeline()
    undated = [tell(source) for source in remarks]
    lead_weight = subject.news[0].weight if subject.news else Weight.LABEL
    if remarks and news.weight_of(remarks[0]) is Weight.ENDING and not news.is_turn(lead_weight):
        leading = undated
    elif lead_weight < Weight.MONEY and subject.has_open_deal:
        leading = pipeline
    else:
        leading = told
    groups = [told, pipeline, subject.planned(), *subject.tasks()]
    # Background only fills the room that current matters leave.
    spare = max(assignment.kind.max_points + 1 - sum(map(len, groups)), leading is undated)
    undated += subject.table_rows()
    del undated[min(spare, _MOST) :]
    groups.append(undated)
    if not (leading := leading or next(filter(None, groups), [])):
        return None, []
    return subject.later_entry() or leading.pop(0), groups


class _Subject:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._subject = assignment, assignment.subject
        self._is_dealt_with = self._subject.kind in _DEALT_WITH
        self._sources = [s for s in assignment.sources if s.path != self._subject.path]
        self._open = [s for s in self._sources if s.task and s.task.open]
        self._rows = [s for s in self._sources if s.type is SourceType.ROW]
        self._deals = sorted(filter(deals.stage, self._rows), key=deals.is_closed)
        self.has_open_deal = not all(map(deals.is_closed, self._deals))
        self._prose = list(filter(news.is_prose, self._sources))
        self.news = news.latest(filter(self._is_past, self._prose))

    def later_entry(self) -> Claim | None:
        """An old quote must not head a note whose own log has since overruled it."""
        if not self.news or self.news[0].weight < Weight.RISK:
            return None
        own = (s for s in self._assignment.sources if s.path == self._subject.path)
        for entry in by_date(s for s in own if s.dates_itself and self._is_past(s) and not s.task):
            if entry.date and entry.date > self.news[0].day and news.is_turn(weight(entry.text)):
                return Claim(f"This note has later news, of {entry.date}.", (entry.id,))
        return None

    def pipeline(self) -> list[Claim]:
        claims = []
        for row in self._deals[:_MOST]:
            names = (fold(phrases.plain(value)) for _, value in row.cells)
            text = phrases.deal(row, with_client=fold(self._subject.title) not in names)
            step = deals.next_step(row)
            if step and not any(fold(step) in fold(task.text) for task in self._open):
                text += f". Next step: {step}"
            claims.append(phrases.claim(f"Pipeline: {text}", row))
        return claims

    def planned(self) -> list[Claim]:
        """The next note that is dated ahead. It is no news yet."""
        today = self._assignment.today
        ahead = [s for s in self._sources if s.date and s.date > today and not s.task]
        meetings = [event for event in coming(ahead, today) if event.occasion is Occasion.MEETING]
        if not meetings:
            return []
        day, what = meetings[0].day, phrases.undated(links.unlinked(meetings[0].what))
        return [phrases.claim(f"Planned for {day}: {what}", meetings[0].source)]

    def tasks(self) -> Groups:
        if self._assignment.kind.lists_open_items:
            return []
        tasks = by_due(self._open)
        late = _first(task for task in tasks if task.flag is Flag.OVERDUE)
        in_time = _first(task for task in tasks if task.flag is not Flag.OVERDUE)
        return [[say_task(s, "Overdue") for s in late], [say_task(s, "To do") for s in in_time]]

    def remarks(self) -> list[Source]:
        """Lines with no date that are about the subject, the weightiest first."""
        undated = islice((s for s in self._prose if not s.date), _MOST_UNDATED_WEIGHED)
        ranked = sorted(filter(self._is_about, undated), key=news.weight_of, reverse=True)
        return list(islice(filter(news.says_something, ranked), _MOST))

    def table_rows(self) -> list[Claim]:
        rows = by_date(row for row in self._rows if not deals.stage(row))
        return [say(row, row.title) for row in rows[:2]] if self._is_dealt_with else []

    def _is_past(self, source: Source) -> bool:
        return bool(source.date and source.date <= self._assignment.today)

    def _is_about(self, source: Source) -> bool:
        how = news.weight_of(source)
        if how is Weight.LABEL or source.text == source.title:
            return False
        if self._is_dealt_with:
            is_named = source.via.match not in (Match.PROPERTY, Match.TIE)
            return how >= Weight.MONEY or (is_named and phrases.is_sentence(source.text))
        opening = fold(links.unlinked(source.text[: phrases.LINE_CHARS])).lstrip("*_ ")
        names = self._subject.identity.names
        return opening.startswith(tuple(f"{fold(n)} {verb} " for n in names for verb in _STATING))


def _first(sources: Iterable[Source]) -> list[Source]:
    return list(islice(filter(phrases.wording, sources), _MOST))
