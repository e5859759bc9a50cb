"""Whose a bare task is: one that was rolled over without the heading that said whom it is for.

Each dated task that names no subject is kept under a key made of its words. All that decides whose
a bare copy is lies under that one key, so the order in which files are read does not matter.
"""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from msgspec import json
from msgspec.structs import replace

from notesync.model.sources import Match, Source, Via
from notesync.sources.copies import has_ended, tie_of, wording
from notesync.text import short_hash

_KEYS = "/task/"  # no path starts with a slash
_LONGEST_GAP = dt.timedelta(days=60)  # after that, the same words are another task

_Owners = tuple[tuple[str, str], ...]  # each subject, with the tie that it has the task through


def key_of(task: Source) -> str:
    return _KEYS + short_hash(" ".join(wording(task)))


def is_key(subject: str) -> bool:
    return subject.startswith(_KEYS)


def with_owners(task: Source, owners: Mapping[str, Via]) -> Source:
    """As it is kept under its key."""
    ties = sorted((subject, tie_of(via)) for subject, via in owners.items())
    return replace(task, via=Via(Match.OVERVIEW, json.encode(ties).decode() if ties else ""))


def owners_of(copy: Source) -> _Owners:
    return json.decode(copy.via.detail or "[]", type=_Owners)


def is_bare(copy: Source) -> bool:
    return not copy.via.detail


def inherited(copies: Iterable[Source]) -> Iterator[tuple[str, Source]]:
    """Of the copies under one key: each bare one that only one open task can have become."""
    last_seen: dict[_Owners, dt.date] = {}
    for day, group in groupby(sorted(copies, key=_order), day_of):
        of_the_day = list(group)
        last_seen = {owners: at for owners, at in last_seen.items() if day - at <= _LONGEST_GAP}
        bare = list(filter(is_bare, of_the_day))
        for copy in of_the_day:
            if not is_bare(copy):
                _see(last_seen, owners_of(copy), copy, day)
        # The same words twice in one note are two tasks, and either could be the subject's.
        is_alone = len(bare) == 1 and sum(copy.path == bare[0].path for copy in of_the_day) == 1
        if is_alone and len(last_seen) == 1:
            (owners,) = last_seen
            _see(last_seen, owners, bare[0], day)
            for subject, tie in owners:
                yield subject, replace(bare[0], via=Via(Match.ROLLED_OVER, tie))


def day_of(copy: Source) -> dt.date:
    return copy.date or dt.date.min  # only dated tasks are kept


def _order(copy: Source) -> tuple[dt.date, bool, str, int]:
    return day_of(copy), has_ended(copy), copy.path, copy.line


def _see(last_seen: dict[_Owners, dt.date], owners: _Owners, copy: Source, day: dt.date) -> None:
    last_seen[owners] = day
    if has_ended(copy):
        del last_seen[owners]
