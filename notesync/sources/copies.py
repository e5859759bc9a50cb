"""A task that is carried over from note to note is one task."""

import datetime as dt
from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from notesync.model.sources import Match, Progress, Source, Task
from notesync.notes import links
from notesync.notes.tasks import DECORATION, task_words
from notesync.sources.fingerprint import identified
from notesync.text import words

_ENDED = (Progress.DONE, Progress.CANCELLED)


def without_copies(sources: Iterable[Source]) -> list[Source]:
    """The latest copy has the state. A task that had ended and is written again is a new one."""
    kept, copies = [], []
    for source in sources:
        if source.task and source.date:
            copies.append((source, source.task))
        else:
            kept.append(source)
    pending: dict[Hashable, tuple[Source, Source]] = {}  # what stands for each, and its last copy
    for source, task in sorted(copies, key=_order):
        key = _sameness(source)
        standing, last = pending.pop(key, (source, None))
        if last and (last.path, last.date) == (source.path, source.date):
            kept.append(standing)  # twice in one list, so they are two
            standing = source
        standing = _carried_on(standing, source)
        if task.progress in _ENDED:
            kept.append(standing)
        else:
            pending[key] = standing, source
    return kept + [standing for standing, _ in pending.values()]


def _order(copy: tuple[Source, Task]) -> tuple[dt.date | None, bool, str, int]:
    source, task = copy
    return source.date, task.progress in _ENDED, source.path, source.line


def _sameness(source: Source) -> Hashable:
    line = task_words(source.text).replace("#waiting", "")
    # "Send the invoice" for two projects, or in an overview for two clients, is two tasks.
    if source.via.match is Match.OVERVIEW:
        whose = tuple(links.targets(" ".join(source.above)))
    else:
        whose = (source.via.detail,) if source.via.match is Match.TIE else ()
    return tuple(words(links.unlinked(line))), whose


def _carried_on(earlier: Source, later: Source) -> Source:
    """A copy that says nothing new changes nothing, and its "by Friday" is still that Friday."""
    assert earlier.task
    assert later.task
    if earlier.text == later.text and earlier.task.progress is later.task.progress:
        is_same = earlier.task.waiting == later.task.waiting
        return earlier if is_same and (earlier.task.due or not later.task.due) else later
    if earlier.task.due and later.task.open and not DECORATION.search(later.text):
        return identified(replace(later, task=replace(later.task, due=earlier.task.due)))
    return later
