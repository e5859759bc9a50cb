"""A block as its headline and points, for taking some of them out and leaving the rest as it is."""

import re
from collections.abc import Container, Iterable, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from notesync.notes.block import (
    CITATIONS,
    DIGEST_FOOTER,
    OPEN_ITEM,
    make_block,
    tokens_of,
    unquoted,
)
from notesync.notes.regions import MARKER
from notesync.text import likeness, short_hash, words

_OPENS_A_LINE = re.compile(r"[ \t>]*[-*+][ \t]")
_BOLD = re.compile(r"(\*\*|__)((?:(?!\1).)*)\1")
_MOST_WRAPS = 20


class BlockLine(Struct, frozen=True):
    """A headline, a point or a line that the user added. A formatter may have wrapped it."""

    typed: str
    row: int = 0  # where it starts in the body

    @property
    def key(self) -> str:
        return key_of(self.typed)

    @property
    def hash(self) -> str:
        """Unlike its key, this also changes when a link is added to its citations."""
        return make_block("", self.typed).text

    @property
    def text(self) -> str:
        """Without its quote marks, bullet, bold and citations."""
        text = " ".join(CITATIONS.sub("", unquoted(self.typed)).split())
        text = text[bullet.end() :] if (bullet := _OPENS_A_LINE.match(text)) else text
        return bold[2] if (bold := _BOLD.fullmatch(text)) else text

    @property
    def citations(self) -> str:
        return "".join(CITATIONS.findall(unquoted(self.typed)))

    @property
    def is_point(self) -> bool:
        return bool(_OPENS_A_LINE.match(self.typed))

    @property
    def is_like_ours(self) -> bool:
        """In its form: a headline is bold, and a point cites a note."""
        return bool(self.citations) or unquoted(self.typed).startswith(("**", "__"))

    @property
    def is_open_item(self) -> bool:
        return self.text.startswith(OPEN_ITEM)


def key_of(text: str) -> str:
    """The same for the same words as a headline, a point, a claim or a property."""
    return short_hash("".join(tokens_of(CITATIONS.sub("", unquoted(text)))))


def split(body: str, known: Container[str] = ()) -> list[BlockLine]:
    """Without markers and the digest's footer. A `known` line is found however it is wrapped."""
    rows, lines = body.split("\n"), list[BlockLine]()
    at, may_go_on = 0, False
    while at < len(rows):
        row, length = rows[at], _known_length(rows, at, known)
        is_text = not _is_blank(row) and not MARKER.search(row)
        if length:
            lines.append(BlockLine("\n".join(rows[at : at + length]), at))
        elif is_text and may_go_on and ">" in row[:8] and not _OPENS_A_LINE.match(row):
            lines[-1] = BlockLine(f"{lines[-1].typed}\n{row}", lines[-1].row)
        elif is_text:
            lines.append(BlockLine(row, at))
        at, may_go_on = at + (length or 1), is_text and not length
    return [line for line in lines if line.key != _FOOTER]


def _known_length(rows: list[str], at: int, known: Container[str]) -> int:
    for length, row in enumerate(rows[at : at + _MOST_WRAPS] if known else (), 1):
        if _is_blank(row):
            break
        if key_of("\n".join(rows[at : at + length])) in known:
            return length
    return 0


def _is_blank(row: str) -> bool:
    return not row.strip(" \t\r>")


def forerunner(line: BlockLine, ours: Iterable[BlockLine]) -> BlockLine | None:
    """The line of ours that the user made this one from, if any."""
    scored = ((likeness(line.text, each.text), each) for each in ours if line.is_like_ours)
    score, closest = max(scored, key=lambda pair: pair[0], default=(0, None))
    return closest if score >= 0.4 else None


def typed_into(ours: BlockLine, line: BlockLine, private: set[str]) -> str:
    """What the user added to our line. A lone word that both have is theirs, unless private."""
    was, now = ([tuple(words(word)) for word in each.text.split()] for each in (ours, line))
    typed = line.text.split()
    for _, at, size in reversed(SequenceMatcher(None, was, now, False).get_matching_blocks()):
        if size > 1 or (size and private.intersection(now[at])):
            del typed[at : at + size]
    return " ".join(typed)


def joined(lines: Sequence[BlockLine], is_digest: bool) -> str:
    """A body again. If the headline has gone, the first point takes its place."""
    typed = [line.typed for line in lines]
    if lines and lines[0].is_point and not lines[0].is_open_item:
        typed[0] = f"> **{lines[0].text}**"
    return body_of(typed, is_digest)


def body_of(lines: Sequence[str], is_digest: bool) -> str:
    return "\n".join([*lines, ">", f"> *{DIGEST_FOOTER}*"] if lines and is_digest else lines)


_FOOTER = key_of(DIGEST_FOOTER)
