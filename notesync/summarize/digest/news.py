"""Which lines from other notes are worth a reader's time."""

import datetime as dt
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from notesync.model.sources import Match, Progress, Source
from notesync.privacy.text.secrets import MASK
from notesync.sources.story import has_notes
from notesync.sources.telling import Telling, telling
from notesync.summarize.digest import phrases
from notesync.summarize.digest.weight import Weight, weight
from notesync.text import words

# Counted back from the latest news, however long ago that was.
_RECENT = dt.timedelta(days=30)
_TURNS_LAST = dt.timedelta(days=90)  # a cancellation is not displaced by a month of small talk
_FEWEST_WEIGHED = 10
_MOST_WEIGHED = 150
_MOST_LINES = 4
_MOST_OF_A_DAY = 3
_MAKERS = frozenset("author authors artist by creator director host maker source writer".split())
_WHOLE_NOTE = (Match.TITLE, Match.PROPERTY, Match.FOLDER)


class Line(NamedTuple):
    day: dt.date
    weight: Weight
    # A line that names the subject stands alone, and one from a meeting leans on its neighbours.
    stands_alone: bool
    source: Source


def is_prose(source: Source) -> bool:
    """Whether it may be news. What the subject wrote or made is not about it."""
    if source.task:  # what is noted under "[x] Call Tern" is
        return source.task.progress is Progress.DONE and has_notes(source)
    is_by_subject = source.via.match is Match.PROPERTY and source.via.detail in _MAKERS
    return not (source.cells or is_by_subject)


def says_something(source: Source) -> bool:
    """A bare link is a mention, but makes a poor line."""
    text = phrases.telling(source)
    is_long_enough = len(words(text)) > 2 or (len(text) > 5 and not text.isascii())
    return (is_long_enough and "://" not in text) or weight(text) >= Weight.MONEY


def weight_of(source: Source) -> Weight:
    """Whatever stands under "Risks" is one."""
    own, label = weight(source.text), phrases.label_of(source)
    return max(own, min(weight(label), Weight.RISK)) if label and own >= Weight.PLAIN else own


def latest(dated: Iterable[Source]) -> list[Line]:
    """The line that leads, and then a few more, the newest first."""
    lines = sorted(_weighed(dated), key=lambda line: line[:3], reverse=True)
    if not (newest := next((line for line in lines if says_something(line.source)), None)):
        return []
    events = (line for line in lines if _is_event(line) and says_something(line.source))
    weighty = [
        line
        for line in lines
        if line.weight >= Weight.MONEY
        and newest.day - line.day <= (_TURNS_LAST if is_turn(line.weight) else _RECENT)
    ]
    turns = [line for line in weighty if is_turn(line.weight)]
    turns.sort(key=lambda line: (line.day, line.source.line), reverse=True)  # as they were written
    # Good news settles, and gives way to a later worry. An ending stands until it is reversed.
    leads = turns if turns and turns[0].weight is Weight.ENDING else weighty
    leads = [line for line in leads if line.weight > Weight.MONEY] or leads
    days = groupby(weighty, key=lambda line: line.day)
    few_a_day = [line for _, day in days for line in islice(day, _MOST_OF_A_DAY)]
    few_a_day.sort(key=lambda line: line.weight is Weight.MONEY)
    wanted = [*leads[:1], *islice(events, 1), *few_a_day, newest]
    if len({line.source.id for line in wanted}) < 2:
        before = (line for line in events if line.day < newest.day)
        wanted += islice((line for line in before if line.weight is not Weight.LABEL), 1)
    by_text: dict[str, Line] = {}  # a line may be copied from day to day
    for line in wanted:
        if len(by_text) < _MOST_LINES and says_something(line.source):
            by_text.setdefault(phrases.telling(line.source), line)
    lead, *rest = by_text.values()
    return [lead, *sorted(rest, key=lambda line: line[:3], reverse=True)]


def _is_event(line: Line) -> bool:
    """A reminder or a noted password tells of nothing that took place."""
    text = line.source.text
    return MASK not in text and telling(text, "", line.day) != {Telling.NOTHING}


def _weighed(dated: Iterable[Source]) -> Iterator[Line]:
    newest_first = phrases.by_date(dated)[:_MOST_WEIGHED]
    for number, source in enumerate(newest_first):
        assert source.date
        age = (newest_first[0].date or source.date) - source.date
        if age > _TURNS_LAST and number >= _FEWEST_WEIGHED:
            return
        yield Line(source.date, weight_of(source), source.via.match not in _WHOLE_NOTE, source)


def is_turn(how: Weight) -> bool:
    return how >= Weight.COMMITMENT
