"""The block's syntax: finding it, hashing it, and writing it out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from notesync.model.subjects import Block
from notesync.notes.regions import Mark, Region, line_end, line_number, line_start
from notesync.text import short_hash, tidy

DIGEST_FOOTER = "Digest: picked from the notes, with no model."

OPEN_ITEM = "☐"  # opens each of the open items. No editor takes it for a task of the note.

NOTHING_TO_REPORT = "> **Nothing to report.**"

_LINK = re.compile(r"(?:\[\[[^\[\]]*\]\]|\[(?:\\.|[^\[\]\\])*\]\([^()]*\))")
CITATIONS = re.compile(rf"\(\s*{_LINK.pattern}(?:,\s*{_LINK.pattern})*\s*\)")
_LOGSEQ_FIELD = re.compile(r"^[ \t]*(?:id|collapsed):: .*\n?", re.M)
_BETWEEN_POINTS = re.compile(r"\n[-*+] |\n\s*\n")
_STAMP = re.compile(r"(\w+)\s*=\s*(\w+)")
_QUOTE_LINES = re.compile(r"[^\n]*\n?(?:[ \t]*>[^\n]*\n?)*")
_STYLE = {"‘": "'", "’": "'", "“": '"', "”": '"', "*": "", "_": "", "\\": ""}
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
    """Unquoted text, without what a formatter may change."""
    for styled, plain in _STYLE.items():
        text = text.replace(styled, plain)
    return [token for token in tidy(text).split() if token not in ("-", "+", ">")]


@lru_cache(maxsize=1024)  # a block is hashed when it is made, spliced in, and indexed
def _identify(body: str) -> tuple[str, bool]:
    """Its hash, and whether it is a digest."""
    flat = CITATIONS.sub(lambda links: _LINK.sub("§", links[0]), unquoted(body))
    tokens = tokens_of(flat)
    return short_hash("".join(tokens)), " ".join(tokens[-20:]).endswith(DIGEST_FOOTER)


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


def make_block(inputs: str, body: str, stamped: str | None = None) -> Block:
    text, digest = _identify(body)
    edited = stamped is not None and stamped != text
    return Block(inputs, text if stamped is None else stamped, body, edited, digest)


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
        stamp = dict(_STAMP.findall(text, first.start, first.end))
        # Empty markers are an invitation: someone has chosen where the block goes.
        stamped = stamp.get("text", "") if body else None
        block = make_block(stamp.get("inputs", "") if body else "", body, stamped)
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
    indent = indent_of(lead)
    lines = [
        f"{lead}<!-- notesync:start inputs={block.inputs} text={block.text} -->",
        *fields.splitlines(),
        *(indent + line for line in [*block.body.split("\n"), "", "<!-- notesync:end -->"]),
    ]
    return newline.join(lines)


def indent_of(lead: str) -> str:
    return re.sub(r"[^\t>]", " ", lead)
