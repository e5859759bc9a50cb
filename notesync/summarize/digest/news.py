"""Which lines are worth a reader's time."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby, islice

from notesync.model.sources import Match, Source
from notesync.words import (
    CURRENCY,
)

_RECENT_DAYS = 4  # the last days with any news, however long ago they were
_LINES_A_DAY = 50
_READ_CHARS = 600

_MONEY = re.compile(rf"{CURRENCY} ?\d|\d ?(?:%|{CURRENCY})")
_DECISION = re.compile(
    r" (?:sign(?:s|ed)|renew|cancel|agreed|approv|decid|accept|reject|declin|launch|shipped|closed"
    r"|votes?\b|won[ .,]|lost\b|paid\b|has left|resign|postpon|delay|blocked|deadline|budget|price)"
)
# A number, but not "#123".
_FIGURE = re.compile(r"\d(?<![#\d]\d)")
_ATTENDANCE = re.compile(r"(?:with|present|attendees|attending|participants):? [^.]*\.?$", re.I)


@lru_cache(maxsize=32)
def weight(text: str) -> int:
    """Money and decisions matter most. Below zero, a line says nothing by itself."""
    text = text[:_READ_CHARS].lower()
    has_figure = bool(_FIGURE.search(text))
    merit = has_figure + 2 * bool(has_figure and _MONEY.search(text))
    merit += 2 * bool(_DECISION.search(f" {text}"))
    return -1 if not merit and (is_attendance(text) or text.endswith(":")) else merit


def is_attendance(text: str) -> bool:
    return bool(_ATTENDANCE.match(text))


def latest(newest_first: Iterable[Source], is_usable: Callable[[Source], bool]) -> list[Source]:
    """The best line of the last day with news, and the weightiest of the days before it."""
    days = groupby(newest_first, key=lambda source: source.date)
    ranked = (sorted(islice(day, _LINES_A_DAY), key=_rank, reverse=True) for _, day in days)
    best_of_each = (next(filter(is_usable, sources), None) for sources in ranked)
    best = list(islice(filter(None, best_of_each), _RECENT_DAYS))
    earlier = [source for source in best[1:] if weight(source.text) >= 0]
    return best[:1] + sorted(earlier, key=_rank, reverse=True)[:1]


def _rank(source: Source) -> tuple[int, bool]:
    # A line that names the subject stands alone, and one from a meeting leans on its neighbours.
    return weight(source.text), source.via.match not in (Match.TITLE, Match.PROPERTY, Match.FOLDER)
