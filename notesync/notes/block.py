"""The block's syntax: finding it, hashing it, and writing it out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from notesync.model.subjects import Block
from notesync.notes.regions import Mark, Region, line_end, line_number, line_start
from notesync.notes.tokens import as_tokens
from notesync.text import short_hash, tidy

DIGEST_FOOTER = "Digest: picked from the notes, with no model."

OPEN_ITEM = "☐"  # opens each of the open items. No editor takes it for a task of the note.

CORRECTED = "✎"  # opens a line that the user has changed
NOTHING_TO_REPORT = "> **Nothing to report.**"

LINK = re.compile(r"(?:\[\[[^\[\]]*\]\]|\[(?:\\.|[^\[\]\\])*\]\([^()]*\))")
CITATIONS = re.compile(rf"\(\s*{LINK.pattern}(?:,\s*{LINK.pattern})*\s*\)")
BULLET = re.compile(r"^[-*+][ \t]+", re.M)
_HASH_CHARS = 10
_LOGSEQ_FIELD = re.compile(r"^[ \t]*(?:id|collapsed):: .*\n?", re.M)
_BETWEEN_POINTS = re.compile(r"\n[-*+] |\n\s*\n")
_STAMP = re.compile(r"(\w+)\s*=\s*(\w+)")
_QUOTE_LINES = re.compile(r"[^\n]*\n?(?:[ \t]*>[^\n]*\n?)*")
_RELEASED_STYLE = str.maketrans("‘’“”", "''\"\"", "*_\\")
_EMPHASIS = re.compile(r"\\(.)|(?<![^\W_])[*_]+|[*_]+(?![^\W_])")


class Place(Struct, frozen=True):
    """Where a block lies: whole lines, from `start` up to `end`."""

    start: int
    end: int
    lead: str  # what stands before the start marker, such as a Logseq bullet
    block: Block
    fields: str  # Logseq's own lines in the bullet, which other pages may refer to


def unquoted(body: str) -> str:
    """Also without the backslash that some formatters put before each bracket of a link."""
    body = body.replace("\\[", "[").replace("\\]", "]")
    return "\n".join([line.lstrip(" \t>") for line in body.split("\n")])


def tokens_of(text: str) -> list[str]:
    """Of a block or a line of one, without its citations."""
    return as_tokens(CITATIONS.sub("", BULLET.sub("", unquoted(text))))


@lru_cache(maxsize=1024)  # a block is hashed when it is made, spliced in, and indexed
def _hash(body: str) -> str:
    return short_hash(" ".join(tokens_of(body)))


def released_hash(text: str, citation: str = "§") -> str:
    """As releases up to 0.2.0 hashed a block."""
    text = CITATIONS.sub(lambda links: citation and LINK.sub(citation, links[0]), unquoted(text))
    tokens = tidy(text.translate(_RELEASED_STYLE)).split()
    return short_hash("".join(token for token in tokens if token not in ("-", "+", ">")))


def lines_of(body: str) -> list[str]:
    """The headline and the points, as words alone."""
    return list(_lines(body))


def _lines(body: str) -> Iterator[str]:
    for line in _BETWEEN_POINTS.split("\n" + CITATIONS.sub("", unquoted(body))):
        if (line := tidy(_EMPHASIS.sub(r"\1", line))) and line != DIGEST_FOOTER:
            yield line


def headline_of(block: Block | None) -> str:
    return next(_lines(block.body), "") if block else ""


def has_own_wikilink(data: bytes) -> bool:
    """Whether a file has one that is not among our citations."""
    rows = data.decode(errors="replace").split("\n") if b"[[" in data else ()
    return any("[[" in (CITATIONS.sub("", row) if ">" in row[:8] else row) for row in rows)


def make_block(inputs: str, body: str, is_digest: bool = False) -> Block:
    return Block(inputs, _hash(body), body, digest=is_digest)


def has_hash(body: str, text: str) -> bool:
    return text == _hash(body) or text == released_hash(body)


def stamped_block(marker: str, body: str) -> Block:
    """The marker's `text` is the body's hash, a 1 for a digest, and tags of managed properties."""
    if not body:
        return make_block("", "")  # an invitation: someone has chosen where the block goes
    stamp = dict(_STAMP.findall(marker))
    said = stamp.get("text", "")
    text, by, keeps = said[:_HASH_CHARS], said[_HASH_CHARS:][:1], said[_HASH_CHARS:][1:]
    is_digest = by == "1" if by else DIGEST_FOOTER in " ".join(unquoted(body).split())
    return Block(stamp.get("inputs", ""), text, body, not has_hash(body, text), is_digest, keeps)


def find_places(text: str, regions: list[Region]) -> tuple[list[Place], list[Region]]:
    """The blocks of a note, and the markers that belong to none."""
    if not regions:
        return [], []
    markers = [region for region in regions if region.mark in (Mark.START, Mark.END)]
    places, paired = [], set()
    for first, second in pairwise(markers):
        body_start, end = line_end(text, first.end), line_end(text, second.end)
        if (first.mark, second.mark) != (Mark.START, Mark.END) or not (body_start and end):
            continue
        start = line_start(text, first.start)
        lead = text[start : first.start]
        inside = text[body_start : line_start(text, second.start)].replace("\r", "")
        fields = "".join(_LOGSEQ_FIELD.findall(inside)) if "::" in inside else ""
        body = _LOGSEQ_FIELD.sub("", inside) if fields else inside
        body = f"\n{body}".replace(f"\n{indent_of(lead)}", "\n").strip()
        block = stamped_block(text[first.start : first.end], body)
        places.append(Place(start, end, lead, block, fields))
        paired |= {first, second}
    return places, [marker for marker in markers if marker not in paired]


def marker_problem(text: str, places: list[Place], strays: list[Region]) -> str:
    if strays:
        line = line_number(text, strays[0].start)
        return f"the marker on line {line} has no partner. Restore the pair, or delete the block"
    if len(places) > 1:
        line = line_number(text, places[1].start)
        return f"there is a second block on line {line}. Delete one of them"
    return ""


def owned_spans(text: str, places: list[Place], strays: list[Region]) -> list[tuple[int, int]]:
    """What must never become a source, even when its end marker is lost."""
    spans = [(place.start, place.end) for place in places]
    for stray in strays:
        quote = _QUOTE_LINES.match(text, stray.end) if stray.mark is Mark.START else None
        spans.append((stray.start, quote.end() if quote else stray.end))
    return spans


def render(block: Block, lead: str, fields: str, newline: str) -> str:
    """The block's lines. None is padding, so taking them out again leaves the note as it was."""
    indent, text = indent_of(lead), f"{block.text}{block.digest:d}{block.keeps}"
    lines = [
        f"{lead}<!-- notesync:start inputs={block.inputs} text={text} -->",
        *fields.splitlines(),
        *(indent + line for line in [*block.body.split("\n"), "", "<!-- notesync:end -->"]),
    ]
    return newline.join(lines)


def indent_of(lead: str) -> str:
    return re.sub(r"[^\t>]", " ", lead)
