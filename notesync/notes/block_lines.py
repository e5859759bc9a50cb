"""A block as its headline and points, for taking some of them out and leaving the rest as it is."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from notesync.formats import without_suffix
from notesync.notes.block import (
    BULLET,
    CITATIONS,
    CORRECTED,
    DIGEST_FOOTER,
    LINK,
    OPEN_ITEM,
    tokens_of,
    unquoted,
)
from notesync.notes.dates import date_in
from notesync.notes.links import decoded
from notesync.notes.regions import MARKER
from notesync.text import name_key, short_hash

_BOLD = re.compile(r"(\*\*|__)((?:(?!\1).)*)\1")
_MOST_WRAPS = 20


class Citation(Struct, frozen=True):
    name: str  # of the note, as `cited_as` gives it
    label: str  # likewise
    typed: str


class BlockLine(Struct, frozen=True):
    """A headline, a point or a line that the user added. A formatter may have wrapped it."""

    typed: str
    row: int = 0  # where it starts in the body

    @property
    def key(self) -> str:
        return key_of(self.typed)

    @property
    def text(self) -> str:
        """Without its quote marks, bullet, bold and citations."""
        text = " ".join(CITATIONS.sub("", BULLET.sub("", unquoted(self.typed), 1)).split())
        return bold[2] if (bold := _BOLD.fullmatch(text)) else text

    @property
    def citations(self) -> list[Citation]:
        cited = " ".join("".join(CITATIONS.findall(unquoted(self.typed))).split())
        return list(map(_citation, LINK.findall(cited)))

    @property
    def is_point(self) -> bool:
        return bool(BULLET.match(unquoted(self.typed)))

    @property
    def is_headline(self) -> bool:
        text = " ".join(unquoted(self.typed).split())
        return self.typed.lstrip().startswith(">") and bool(_BOLD.fullmatch(text))

    @property
    def is_like_ours(self) -> bool:
        """In its form: a headline is bold, and a point cites a note."""
        return unquoted(self.typed).startswith(("**", "__")) or bool(self.citations)

    @property
    def is_open_item(self) -> bool:
        return self.text.startswith(OPEN_ITEM)

    @property
    def is_count(self) -> bool:
        """Of open items. It quotes nothing."""
        return self.is_open_item and not self.citations

    @property
    def is_corrected(self) -> bool:
        return self.text.startswith(CORRECTED)


def _citation(link: str) -> Citation:
    if link.startswith("[["):
        target, _, label = link[2:-2].partition("|")
    else:
        label, _, target = unquote(link[1:-1]).rpartition("](")
    name = cited_as(target.strip("<>").partition("#")[0])
    return Citation(name, cited_as(label) if label else name, link)


@lru_cache(maxsize=1 << 17)  # all the files of a vault
def cited_as(path: str) -> str:
    """What all links to a file have in common. Logseq spells a day's page in another way."""
    name = decoded(without_suffix(path.replace("\\", "").rpartition("/")[2])).rpartition("/")[2]
    return str(date_in(name) or name_key(name))


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """The same for the same words as a headline, a point, a claim or a property."""
    return short_hash(" ".join(tokens_of(text)))


def split(body: str, known: Container[str] = ()) -> list[BlockLine]:
    """Without markers and the digest's footer. A `known` line is found however it is wrapped."""
    rows, lines = body.split("\n"), list[BlockLine]()
    at, may_go_on = 0, False
    while at < len(rows):
        row, length = rows[at], _known_length(rows, at, known)
        is_text = not _is_blank(row) and not MARKER.search(row)
        if length:
            lines.append(BlockLine("\n".join(rows[at : at + length]), at))
        elif is_text and may_go_on and ">" in row[:8] and not _opens_a_line(row):
            lines[-1] = BlockLine(f"{lines[-1].typed}\n{row}", lines[-1].row)
        elif is_text:
            lines.append(BlockLine(row, at))
        at, may_go_on = at + (length or 1), is_text and not length and key_of(row) != _FOOTER
    return [line for line in lines if line.key != _FOOTER]


def _opens_a_line(row: str) -> bool:
    line = BlockLine(row)
    return line.is_point or line.is_headline or line.key == _FOOTER


def _known_length(rows: list[str], at: int, known: Container[str]) -> int:
    """The longest, for the citations may have been wrapped on to rows of their own."""
    found = 0
    for length, row in enumerate(rows[at : at + _MOST_WRAPS] if known else (), 1):
        if _is_blank(row) or (length > 1 and _opens_a_line(row)):
            break
        if key_of("\n".join(rows[at : at + length])) in known:
            found = length
    return found


def _is_blank(row: str) -> bool:
    return not row.strip(" \t\r>")


def joined(lines: Sequence[BlockLine], is_digest: bool) -> str:
    """A body again. If the headline has gone, the first point takes its place."""
    typed = [line.typed for line in lines]
    if lines and lines[0].is_point and not lines[0].is_open_item:
        typed[0] = f"> **{lines[0].text}**"
    return body_of(typed, is_digest)


def with_corrected_lines(body: str, shown: str, is_digest: bool) -> str:
    """Those of the block that is shown stay in each new one, above its open items."""
    if CORRECTED not in shown + body:
        return body
    corrected = [
        line if line.is_point else BlockLine(f"> - {line.text}")
        for line in split(shown)
        if line.is_corrected
    ]
    lines = [line for line in split(body) if not line.is_corrected]
    items = [line for line in lines if line.is_open_item and line.is_point]
    return joined([*(line for line in lines if line not in items), *corrected, *items], is_digest)


def body_of(lines: Sequence[str], is_digest: bool) -> str:
    return "\n".join([*lines, ">", f"> *{DIGEST_FOOTER}*"] if lines and is_digest else lines)


_FOOTER = key_of(DIGEST_FOOTER)
