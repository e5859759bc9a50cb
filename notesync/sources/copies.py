"""A task that is carried over from note to note is one task."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from notesync.model.sources import Match, Progress, Source, Task, Via
from notesync.notes import links
from notesync.notes.dates import STAMP, WEEKDAYS, date_in, spelled_dates
from notesync.notes.meeting_words import MEETINGS, OUTCOMES, TASK_LISTS
from notesync.notes.tasks import own_words, task_words, typed_deadline
from notesync.sources.fingerprint import identified
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_ENDED = (Progress.DONE, Progress.CANCELLED)

_Words = tuple[str, ...]
# Where a task stands, these say nothing of what it is for.
_SCAFFOLD = FUNCTION_WORDS.union(
    filter(str.isalpha, words(" ".join((*TASK_LISTS, *OUTCOMES, *MEETINGS, "w rolled over"))))
)
_TIME = re.compile(STAMP, re.I)
_LETTER = re.compile(r"(?<= )[A-Z]\b")


class _Copy(NamedTuple):
    source: Source
    task: Task
    place: frozenset[str]  # the telling words above any of its copies
    last_seen: tuple[str, dt.date | None]


def without_copies(sources: Iterable[Source]) -> list[Source]:
    """The latest copy has the state. A task that had ended and is written again is a new one."""
    kept, copies = [], []
    for source in sources:
        if source.task and source.date:
            copies.append(source)
        else:
            kept.append(source)
    pending: dict[tuple[_Words, str, bool], list[_Copy]] = {}
    for source in sorted(copies, key=_order):
        assert source.task
        # "Send the invoice" for two projects is two tasks.
        alike = pending.setdefault((wording(source), tie_of(source.via), source.is_sure), [])
        copy = _Copy(source, source.task, _place_of(source), (source.path, source.date))
        earlier = [each for each in alike if _is_copy(each, copy)]
        earlier = [each for each in earlier if each.place == copy.place] or earlier
        if len({each.place for each in earlier}) == 1:
            alike.remove(earlier[0])
            copy = _carried_on(earlier[0], copy)
        if has_ended(source):
            kept.append(copy.source)
        else:
            alike.append(copy)
    return kept + [copy.source for alike in pending.values() for copy in alike]


def has_ended(source: Source) -> bool:
    return bool(source.task and source.task.progress in _ENDED)


def tie_of(via: Via) -> str:
    return via.detail if via.match in (Match.TIE, Match.ROLLED_OVER) else ""


def wording(task: Source) -> _Words:
    """What its copies have in common."""
    return tuple(words(links.unlinked(own_words(task.text, task.date).partition("\n")[0])))


@lru_cache(maxsize=8192)
def telling_place(*above: str) -> frozenset[str]:
    """What the lines above a task say that it is for."""
    return frozenset(word for line in above for word in _telling_words(links.unlinked(line)))


def _telling_words(line: str) -> set[str]:
    """With the "A" of "Phase A", and the day of "Rent due 1 March"."""
    dates = sorted(spelled_dates(line), key=attrgetter("start"), reverse=True)
    days = {str(each.readings) for each in dates if not each.date}
    for each in dates:
        line = line[: each.start] + line[each.end :]
    said = set(words(_TIME.sub("", line))).difference(_SCAFFOLD, WEEKDAYS)
    return said and said.union(days, _LETTER.findall(line))


def _place_of(task: Source) -> frozenset[str]:
    return telling_place(*task.above, *[task.title] * (not date_in(task.title)))


def _is_copy(earlier: _Copy, later: _Copy) -> bool:
    """The same words twice in a note, in two phases or with two due dates are two tasks."""
    dues = {earlier.task.due, later.task.due} - {None}
    is_due_alike = len(dues) < 2 or _has_same_line(earlier, later)
    is_placed_alike = earlier.place <= later.place or later.place <= earlier.place
    return earlier.last_seen != later.last_seen and is_due_alike and is_placed_alike


def _order(task: Source) -> tuple[dt.date | None, bool, str, int]:
    return task.date, has_ended(task), task.path, task.line


def _has_same_line(one: _Copy, other: _Copy) -> bool:
    """Its "by Friday" is then still that Friday."""
    lines = {task_words(each.source.text) for each in (one, other)}
    return len(lines) == 1 and bool(typed_deadline(lines.pop(), other.source.date))


def _carried_on(earlier: _Copy, later: _Copy) -> _Copy:
    """A copy that says nothing new changes nothing."""
    task = replace(later.task, due=earlier.task.due or later.task.due)
    is_same = (task, later.source.text) == (earlier.task, earlier.source.text)
    source = earlier.source if is_same else identified(replace(later.source, task=task))
    return _Copy(source, task, earlier.place | later.place, later.last_seen)
