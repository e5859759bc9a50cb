"""Reports as lines of text. The terminal makes each safe, wraps it and colours it."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

from notesync.model import DAY, HOUR, MINUTE
from notesync.model.calls import Call
from notesync.model.sources import Change
from notesync.text import clip, count

T = TypeVar("T")

Tone = Literal["", "strong", "faint", "good", "warning", "bad"]
_LINES_OF_A_CHANGE = 4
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
    if call.model == "digest":
        return "The digest, with no model"
    tokens = f"{call.tokens_in:,} tokens in, {call.tokens_out:,} out"
    return f"{call.model}, {tokens}, {money(call.cost_usd)}"


def changes(changed: Iterable[Change]) -> Iterator[Line]:
    for change in changed:
        yield Line(f"  {change.path}:{change.line}")
        sides: list[tuple[str, str, Tone]] = [
            ("-", change.before, "bad"),
            ("+", change.after, "good"),
        ]
        for sign, text, tone in sides:
            lines = text.split("\n") if text else []
            # Of a long passage, the lines that differ say the most.
            other = (change.after if sign == "-" else change.before).split("\n")
            lines = [line for line in lines if line not in other] or lines
            yield from (
                Line(f"    {sign} {clip(line, 300)}", tone) for line in lines[:_LINES_OF_A_CHANGE]
            )
