"""What a user typed into a block, as it is to stand below the block."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from notesync.notes import tasks
from notesync.notes.block_lines import BlockLine, forerunner
from notesync.privacy.text import marks, secrets

_LEAD = re.compile(r"^[ \t]*>? ?", re.M)
_OPENING_DATE = re.compile(r"\d{4}-\d\d-\d\d: ")
_BULLET = re.compile(r"[-*+] +")
# What means something only at the start of a line.
_STRUCTURE = re.compile(
    r"^[ \t]*+>?+(?:[ \t]{2,}[-*+\d]| *(?:[#|>=]|\[[^\]]*\]:|\[!|```|~~~))", re.M
)


def moved_passages(
    body: str, typed: Sequence[BlockLine], ours: Sequence[BlockLine], today: dt.date
) -> list[str]:
    """Plain lines get a date each. Anything more stays as typed, in a quote under the date."""
    text = "\n".join(line.typed for line in typed)
    may_part_a_secret = len(typed) > 1 and secrets.find(text)  # from its label, by a date
    if _STRUCTURE.search(text) or may_hide_text(text) or may_part_a_secret:
        return [f"{today}:", *_quotes(body.split("\n"), typed)]
    return [_dated(line, forerunner(line, ours), today) for line in typed]


def may_hide_text(typed: str) -> bool:
    return "%%" in typed or "<!--" in typed or marks.may_be_in(typed)


def _dated(line: BlockLine, before: BlockLine | None, today: dt.date) -> str:
    if before and line.citations == before.citations:
        # Without what notesync had put there: the bold, the links, and a digest's own date.
        date = _OPENING_DATE.match(before.text)
        return f"{today}: {line.text.removeprefix(date[0] if date else '')}"
    text = " ".join(row.strip() for row in _LEAD.sub("", line.typed).split("\n"))
    words = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
    return text if bullet and tasks.MARK.match(words) else f"{today}: {words}"


def _quotes(rows: list[str], typed: Sequence[BlockLine]) -> Iterator[str]:
    """In a quote, a heading or a privacy mark reaches no further than the words beside it."""
    quote: list[str] = []
    end = 0
    for line in typed:
        own = [row if row.startswith(">") else f"> {row}" for row in line.typed.split("\n")]
        if quote and "[!" in own[0][:5]:  # a callout must open its quote
            yield "\n".join(quote)
            quote = []
        if quote and not all(row.strip(" \t>") for row in rows[end : line.row]):
            quote.append(">")
        quote += own
        end = line.row + len(own)
    yield "\n".join(quote)
