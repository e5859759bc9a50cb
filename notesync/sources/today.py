"""A subject's sources as they stand on one day."""

import datetime as dt
from collections.abc import Iterable
from operator import attrgetter

from notesync.model.sources import Doubt, Flag, Source, sure
from notesync.sources.exports import without_older
from notesync.sources.fingerprint import flagged
from notesync.text import fold

_MAY_FLOOD = (Doubt.WORD, Doubt.INITIALS)
_FLOOD = 5  # times as many notes
_FEWEST_FLOODED = 30


def on_day(sources: Iterable[Source], today: dt.date) -> list[Source]:
    """The sources as they stand that day, each once, in the order of the vault."""
    from notesync.sources.copies import without_copies  # with patterns that a quiet run never needs

    unique: dict[str, Source] = {}
    for source in sorted(
        without_copies(without_older(_without_floods(sources))), key=attrgetter("path", "line")
    ):
        task = source.task
        if task and task.due and task.due < today and task.open and _is_plain(source):
            source = flagged(source, Flag.OVERDUE)
        unique.setdefault(source.id, source)
    return list(unique.values())


def _is_plain(source: Source) -> bool:
    return source.is_sure and not source.flag


def _without_floods(sources: Iterable[Source]) -> list[Source]:
    """A word that is in far more notes than the name is means something else in this vault."""
    sources, files = list(sources), dict[str, set[str]]()
    for source in sources:
        if source.via.doubt in _MAY_FLOOD:
            files.setdefault(fold(source.via.clue), set()).add(source.path)
    most = files and max(_FEWEST_FLOODED, _FLOOD * len({s.path for s in sure(sources)}))
    floods = {clue for clue, paths in files.items() if most and len(paths) > most}
    return [s for s in sources if fold(s.via.clue) not in floods] if floods else sources


def valid_days(sources: Iterable[Source], today: dt.date) -> tuple[dt.date, dt.date]:
    """The due dates on either side of today: between them, no task becomes overdue."""
    dues = [s.task.due for s in sure(sources) if s.task and s.task.due and s.task.open]
    return (
        max((due for due in dues if due < today), default=dt.date.min),
        min((due for due in dues if due >= today), default=dt.date.max),
    )
