"""Ids and fingerprints. Changing what goes into them re-bills every vault: see the migrations."""

import datetime as dt
from collections.abc import Iterable
from operator import attrgetter

import xxhash
from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model import Cells, Source, Task
from notesync.notes.links import ANY_LINK
from notesync.text import fold, short_hash

OVERDUE = "overdue"
ID_PATTERN = "[0-9a-f]{10}"  # what `source_id` returns


def source_id(
    place: str, text: str, above: tuple[str, ...], task: Task | None = None, cells: Cells = ()
) -> str:
    """`place` is the note's folded title and its date."""
    content = "\x1f".join(map(": ".join, sorted(cells))) if cells else text
    whole = "\x1e".join((place, content, *above, f"{task.progress}{task.due}" if task else ""))
    if "[[" in whole:  # a link means the same in any case
        whole = ANY_LINK.sub(lambda link: fold(link[0]), whole)
    return short_hash(whole)


def flagged(source: Source, flag: str, about: str = "") -> Source:
    above = (about, *source.above) if about else source.above
    return replace(source, id=short_hash(source.id + flag + about), flag=flag, above=above)


def on_day(sources: Iterable[Source], today: dt.date) -> list[Source]:
    """The sources as they stand that day, each once, in the order of the vault."""
    unique: dict[str, Source] = {}
    for source in sorted(sources, key=attrgetter("path", "line")):
        task = source.task
        if task and task.due and task.due < today and task.open and not source.flag:
            source = flagged(source, OVERDUE)
        unique.setdefault(source.id, source)
    return list(unique.values())


def valid_days(sources: Iterable[Source], today: dt.date) -> tuple[dt.date, dt.date]:
    """The due dates on either side of today: between them, no task becomes overdue."""
    dues = [s.task.due for s in sources if s.task and s.task.due and s.task.open]
    return (
        max((due for due in dues if due < today), default=dt.date.min),
        min((due for due in dues if due >= today), default=dt.date.max),
    )


def fingerprint(kind: Kind, sources: Iterable[Source]) -> str:
    request = (" ".join(kind.request.split()), kind.language, kind.min_chars, kind.max_chars)
    parts = [*map(str, request), str(kind.max_points), *sorted([source.id for source in sources])]
    return xxhash.xxh3_128_hexdigest("\x1e".join(parts).encode())


def slot_tag(slot: str) -> str:
    """Ends a scheduled block's stamp, so that any machine can tell that the run has happened."""
    return slot and short_hash(slot)[:8]
