"""What a user typed into a block, as it is to stand below the block."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from notesync.notes import inert, tasks
from notesync.notes.block import BULLET, CORRECTED, OPEN_ITEM
from notesync.notes.block_lines import BlockLine
from notesync.notes.tokens import STRUCK_OUT
from notesync.privacy.text import marks, secrets

_LEAD = re.compile(r"^[ \t]*>? ?", re.M)
_OUR_OPENING = re.compile(rf"(?:[{CORRECTED}{OPEN_ITEM}] )?(?:\d{{4}}-\d\d-\d\d: )?")
# What means something only at the start of a line.
_STRUCTURE = re.compile(
    r"^[ \t]*+>?+(?:[ \t]{2,}[-*+\d]| *(?:[#|>=]|\[[^\]]*\]:|\[!|```|~~~))", re.M
)


def moved_passages(body: str, typed: Sequence[BlockLine], today: dt.date) -> list[str]:
    """Plain lines get a date each. Anything more stays as typed, in a quote under the date."""
    text = "\n".join(line.typed for line in typed)
    may_part_a_secret = len(typed) > 1 and secrets.find(text)  # from its label, by a date
    if _STRUCTURE.search(text) or may_hide_text(text) or may_part_a_secret:
        return [f"{today}:", *_quotes(body.split("\n"), typed)]
    return [_dated(line, today) for line in typed]


def may_hide_text(typed: str) -> bool:
    return "%%" in typed or "<!--" in typed or marks.may_be_in(typed)


def hides_text(line: str) -> bool:
    return "%%" in line or "<!--" in line or marks.marks_passage(line)


def typed_part(line: BlockLine, words: str) -> BlockLine:
    """Of a line of ours. What that hid or masked stays hidden, though the label is ours."""
    is_exposed = hides_text(line.text) or secrets.find(line.text)
    mark = " (private)" if is_exposed and not hides_text(f"… {words}") else ""
    return BlockLine(f"> … {words}{mark}", line.row)


def corrected_line(line: BlockLine, before: BlockLine, today: dt.date) -> BlockLine:
    """Our line as the user wants it. It stays in the block, and keeps its citations."""
    text = inert.plain(secrets.masked(STRUCK_OUT.sub("", line.text).replace("\\", "")))
    said = f"{CORRECTED} {today}: {inert.escaped(_OUR_OPENING.sub('', text, 1))}"
    cited = ", ".join(each.typed for each in before.citations)
    return BlockLine(f"> - {said}" + (cited and f" ({cited})"))


def _dated(line: BlockLine, today: dt.date) -> str:
    text = " ".join(row.strip() for row in _LEAD.sub("", line.typed).split("\n"))
    words = BULLET.sub("", text, 1)
    return text if words != text and tasks.MARK.match(words) else f"{today}: {words}"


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
