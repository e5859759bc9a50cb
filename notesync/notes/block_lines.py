"""A block as its headline and points, for taking some of them out and leaving the rest as it is."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from msgspec import Struct

from notesync.notes.block import CITATIONS, DIGEST_FOOTER, OPEN_ITEM, tokens_of, unquoted
from notesync.text import short_hash

_OPENS_A_LINE = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])[ \t]")
_BOLD = re.compile(r"(\*\*|__)(.*)\1")
_MOST_WRAPS = 20


class BlockLine(Struct, frozen=True):
    """A headline, a point or a line that the user added. A formatter may have wrapped it."""

    typed: str

    @property
    def key(self) -> str:
        return key_of(self.typed)

    @property
    def text(self) -> str:
        """Without its quote marks, bullet, bold and citations."""
        text = " ".join(CITATIONS.sub("", unquoted(self.typed)).split())
        text = text[bullet.end() :] if (bullet := _OPENS_A_LINE.match(text)) else text
        return _BOLD.sub(r"\2", text) if text.startswith(("**", "__")) else text

    @property
    def citations(self) -> str:
        return "".join(CITATIONS.findall(unquoted(self.typed)))

    @property
    def is_point(self) -> bool:
        return bool(_OPENS_A_LINE.match(self.typed))

    @property
    def is_open_item(self) -> bool:
        return self.text.startswith(OPEN_ITEM)


def key_of(text: str) -> str:
    """The same for the same words as a headline, a point, a claim or a property."""
    return short_hash("".join(tokens_of(CITATIONS.sub("", unquoted(text)))))


def split(body: str, known: Container[str] = ()) -> list[BlockLine]:
    """Without the digest's footer. What was typed below a `known` line is no part of it."""
    lines = (line for group in _groups(body.split("\n")) for line in _parted(group, known))
    return [line for line in lines if line.key != _FOOTER]


def _groups(rows: Iterable[str]) -> Iterator[list[str]]:
    group: list[str] = []
    for row in (*rows, ""):
        is_blank = not row.strip(" \t\r>")
        if group and (is_blank or _OPENS_A_LINE.match(row) or ">" not in row[:8]):
            yield group
            group = []
        if not is_blank:
            group.append(row)


def _parted(rows: list[str], known: Container[str]) -> list[BlockLine]:
    for end in range(min(len(rows), _MOST_WRAPS), 0, -1):
        if key_of(ours := "\n".join(rows[:end])) in known:
            return [BlockLine(ours), *(_parted(rows[end:], known) if rows[end:] else ())]
    return [BlockLine("\n".join(rows))]


def joined(lines: Sequence[BlockLine], is_digest: bool) -> str:
    """A body again. If the headline has gone, the first point takes its place."""
    typed = [line.typed for line in lines]
    if lines and lines[0].is_point and not lines[0].is_open_item:
        typed[0] = f"> **{lines[0].text}**"
    return body_of(typed, is_digest)


def body_of(lines: Sequence[str], is_digest: bool) -> str:
    return "\n".join([*lines, ">", f"> *{DIGEST_FOOTER}*"] if lines and is_digest else lines)


_FOOTER = key_of(DIGEST_FOOTER)
