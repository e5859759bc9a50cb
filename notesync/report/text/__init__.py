"""Reports as lines of text. The terminal makes each safe, wraps it and colours it."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeVar

from notesync.model import DAY, HOUR, MINUTE
from notesync.model.calls import Call, Outcome
from notesync.model.sources import Change
from notesync.sources.difference import around_difference
from notesync.text import count

T = TypeVar("T")

Tone = Literal["", "strong", "faint", "good", "warning", "bad"]
COLUMNS = 79  # of what is laid out as a table
_LINES_OF_A_CHANGE = 4
_CHARS_OF_A_LINE = 200
_NEAR_DAYS = 120


class Line(NamedTuple):
    text: str = ""
    tone: Tone = ""


def span(seconds: float) -> str:
    if seconds < MINUTE:
        return f"{seconds:.0f} s"
    if seconds < HOUR:
        return f"{int(seconds / MINUTE)} min"
    return f"{int(seconds / HOUR)} h" if seconds < 2 * DAY else count(int(seconds / DAY), "day")


def relative(at: dt.datetime, now: float) -> str:
    seconds = at.timestamp() - now
    if seconds >= 1:
        return f"in {span(seconds)}"
    return "just now" if seconds > -5 else f"{span(-seconds)} ago"


def day_in_words(day: dt.date, today: dt.date) -> str:
    """With its weekday if it is near, and otherwise with its year."""
    if abs((day - today).days) < _NEAR_DAYS:
        return f"{day:%a} {day.day} {day:%b}"
    return f"{day.day} {day:%b} {day.year}"


def days_ago(day: dt.date, today: dt.date) -> str:
    days = (today - day).days
    return ("today", "yesterday")[days] if days < 2 else f"{days} days ago"


def money(usd: float | None, unpriced: int = 0) -> str:
    """What has no known price is never shown as free."""
    if usd is None or (unpriced and not usd):
        return "unpriced"
    shown = f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${max(usd, 0.0001):.4f}"
    return f"{shown} + {unpriced:,} unpriced" if unpriced else shown


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."


def some(items: Sequence[T], most: int | None, hint: str = "") -> tuple[Sequence[T], list[Line]]:
    """The first few items, and a line that counts the rest."""
    if most is None or len(items) <= most + 1:
        return items, []
    rest = f"  and {len(items) - most:,} more" + (f" ({hint})" if hint else "")
    return items[:most], [Line(rest, "faint")]


def call_in_words(call: Call) -> str:
    if call.outcome is Outcome.NO_CALL:
        return "No call was needed"
    if call.model == "digest":
        return "The digest, with no model"
    tokens = f"{call.tokens_in:,} tokens in, {call.tokens_out:,} out"
    return f"{call.model}, {tokens}, {money(call.cost_usd)}"


def changes(changed: Iterable[Change]) -> Iterator[Line]:
    for change in changed:
        yield Line(f"  {change.path}:{change.line}")
        removed, added = (
            _own_lines(change.before, change.after),
            _own_lines(change.after, change.before),
        )
        pairs = [
            around_difference(old, new, _CHARS_OF_A_LINE)
            for old, new in zip_longest(removed, added, fillvalue="")
        ]
        yield from (Line(f"    - {old}", "bad") for old, _ in pairs if old)
        yield from (Line(f"    + {new}", "good") for _, new in pairs if new)


def _own_lines(text: str, other: str) -> list[str]:
    """Of a long passage, the lines that differ say the most."""
    lines, others = text.split("\n"), other.split("\n")
    return ([line for line in lines if line not in others] or lines)[:_LINES_OF_A_CHANGE]
