"""A task that is carried over from note to note is one task."""

import datetime as dt
from collections import Counter
from collections.abc import Container, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from notesync.model.sources import Match, Progress, Source, Task, Via
from notesync.notes import links
from notesync.notes.tasks import MARK, task_words, typed_deadline
from notesync.sources.fingerprint import identified
from notesync.text import words

_ENDED = (Progress.DONE, Progress.CANCELLED)

_Words = tuple[str, ...]
_Sameness = tuple[_Words, _Words]  # what a task is, and whose


class _Copy(NamedTuple):
    source: Source
    task: Task


def without_copies(sources: Iterable[Source]) -> list[Source]:
    """The latest copy has the state. A task that had ended and is written again is a new one."""
    kept, copies = [], []
    for source in sources:
        if source.task and source.date:
            copies.append(_Copy(source, source.task))
        else:
            kept.append(source)
    pending: dict[tuple[_Sameness, int], _Copy] = {}
    whose_by_words: dict[_Words, set[_Words]] = {}
    seen: Counter[Hashable] = Counter()
    for copy in sorted(copies, key=_order):
        # The same words twice in one day's note are two tasks.
        same = _sameness(copy.source)
        if copy.source.via.match is Match.OVERVIEW:
            same = _rolled_over(same, whose_by_words.setdefault(same[0], set()), pending)
        place = same, copy.source.path, copy.source.date
        seen[place] += 1
        key = same, seen[place]
        pending[key] = _carried_on(pending[key], copy) if key in pending else copy
        if has_ended(copy.source):
            kept.append(pending.pop(key).source)
    return kept + [copy.source for copy in pending.values()]


def has_ended(source: Source) -> bool:
    return bool(source.task and source.task.progress in _ENDED)


def tie_of(via: Via) -> str:
    return via.detail if via.match in (Match.TIE, Match.ROLLED_OVER) else ""


def wording(task: Source) -> _Words:
    """What its copies have in common."""
    return _what(task.text, task.date)


def _rolled_over(same: _Sameness, seen: set[_Words], pending: Container[Hashable]) -> _Sameness:
    """In an overview, a copy under no link goes on from the sole open task with its words."""
    what, whose = same
    seen.add(whose)
    still_open = [each for each in seen if ((what, each), 1) in pending]
    return (what, still_open[0]) if not whose and len(still_open) == 1 else same


def _order(copy: _Copy) -> tuple[dt.date | None, bool, str, int]:
    return copy.source.date, has_ended(copy.source), copy.source.path, copy.source.line


def _sameness(source: Source) -> _Sameness:
    # "Send the invoice" for two projects, or in an overview for two clients, is two tasks.
    if source.via.match is Match.OVERVIEW:
        whose = tuple(links.targets(" ".join(source.above)))
    else:
        whose = (tie_of(source.via),)
    return wording(source), whose


@lru_cache(maxsize=8192)  # a subject's sources are asked for again and again
def _what(text: str, written: dt.date | None) -> _Words:
    line = task_words(text).replace("#waiting", "")
    if deadline := typed_deadline(line, written):
        line = line[: deadline.start] + line[deadline.end :]
    return tuple(words(links.unlinked(line)))


def _carried_on(earlier: _Copy, later: _Copy) -> _Copy:
    """A copy that says nothing new changes nothing, and its "by Friday" is still that Friday."""
    lines = {MARK.sub("", each.source.text.partition("\n")[0], 1) for each in (earlier, later)}
    if len(lines) > 1:
        return later
    is_typed = typed_deadline(task_words(later.source.text), later.source.date)
    keeps_due = is_typed or not later.task.due
    task = replace(later.task, due=earlier.task.due) if keeps_due else later.task
    if (task, later.source.text) == (earlier.task, earlier.source.text):
        return earlier
    return _Copy(identified(replace(later.source, task=task)), task)
