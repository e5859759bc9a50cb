"""A task that is carried over from note to note is one task."""

import datetime as dt
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from notesync.model.sources import Match, Progress, Source, Task
from notesync.notes import links
from notesync.notes.tasks import MARK, task_words, typed_deadline
from notesync.sources.fingerprint import identified
from notesync.text import words

_ENDED = (Progress.DONE, Progress.CANCELLED)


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
    pending: dict[Hashable, _Copy] = {}
    seen: Counter[Hashable] = Counter()
    for copy in sorted(copies, key=_order):
        # The same words twice in one day's note are two tasks.
        same = _sameness(copy.source)
        place = same, copy.source.path, copy.source.date
        seen[place] += 1
        key = same, seen[place]
        pending[key] = _carried_on(pending[key], copy) if key in pending else copy
        if copy.task.progress in _ENDED:
            kept.append(pending.pop(key).source)
    return kept + [copy.source for copy in pending.values()]


def _order(copy: _Copy) -> tuple[dt.date | None, bool, str, int]:
    return copy.source.date, copy.task.progress in _ENDED, copy.source.path, copy.source.line


def _sameness(source: Source) -> Hashable:
    # "Send the invoice" for two projects, or in an overview for two clients, is two tasks.
    if source.via.match is Match.OVERVIEW:
        whose = tuple(links.targets(" ".join(source.above)))
    else:
        whose = (source.via.detail,) if source.via.match is Match.TIE else ()
    return _what(source.text, source.date), whose


@lru_cache(maxsize=8192)  # a subject's sources are asked for again and again
def _what(text: str, written: dt.date | None) -> tuple[str, ...]:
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
    task = replace(later.task, due=earlier.task.due) if is_typed else later.task
    if (task, later.source.text) == (earlier.task, earlier.source.text):
        return earlier
    return _Copy(identified(replace(later.source, task=task)), task)
