"""How much of a note a privacy mark hides, and whether a note is published."""

import re
import sys
from collections.abc import Iterator
from itertools import takewhile

from notesync.notes import links
from notesync.notes.dates import STAMP
from notesync.notes.node import Node, Shape
from notesync.notes.properties import FIELD, ONLY_TAGS, Field, Properties
from notesync.privacy.text import marks
from notesync.privacy.text.header_lines import (
    TAGS_AND_LINKS,
    is_marked_header,
    is_marked_stamp,
    is_without_prose,
)
from notesync.text import is_sentence
from notesync.words import YES

# Anything but a no under one of these keys publishes a note.
_PUBLISHING = (
    "publish, public, dg-publish, dg_publish, dgpublish, dg-home, share_link, share-link, "
    "quartz-publish"
).split(", ")
# These also hold a book's date or a stake in a firm, so only a yes does.
_PUBLISHING_IF_YES = ("published", "share", "shared", "is_public", "ispublic")
_PUBLISHED = {"public", "publish", "published"}  # as a tag, or as its `visibility`

_TIME = re.compile(STAMP, re.I)
_MOST_WORDS_IN_A_TITLE = 10
_CALLOUT = re.compile(r"\[![^\[\]]+\][+-]?(.*)")


def says_private(properties: Properties) -> bool:
    keys = (key for key, found in properties.items() if marks.may_be_in(key + str(found.values)))
    return any(marks.marks_field(key, value) for key in keys for value in _whole(properties, key))


def _whole(properties: Properties, key: str) -> list[str]:
    """A tag of several words, such as "private equity", is one tag."""
    values = properties.plain(key)
    return [value.replace(" ", "-") for value in values] if key in ("tags", "tag") else values


def is_published(properties: Properties) -> bool:
    """A summary in a published note would publish lines from other notes."""

    def said(*keys: str) -> set[str]:
        return {value.lower() for value in properties.plain(*keys)}

    if (permission := said("notesync")) and permission.issubset(YES):
        return False
    return (
        properties.says_yes(*_PUBLISHING)
        or not said(*_PUBLISHING_IF_YES).isdisjoint((*YES, "on", "y"))
        or any(tag.partition("/")[0] in _PUBLISHED for tag in said("tags", "tag", "visibility"))
        or properties.says_no("draft")
    )


def hides_note(nodes: list[Node]) -> bool:
    if len(nodes) == 1 and nodes[0].level == 1 and is_private(nodes[0]):
        return True
    return (
        _has_bare_mark(nodes)
        or any(map(_holds_private_property, nodes))
        or _opens_with_mark(nodes)
        or _ends_with_mark(nodes)
    )


def _opens_with_mark(nodes: list[Node]) -> bool:
    """In its first paragraph, above or below the title."""
    if nodes and nodes[0].level == 1:
        return len(nodes) == 1 and _opens_with_mark(nodes[0].children)
    if not nodes or nodes[0].shape is not Shape.PARAGRAPH:
        return False
    first = nodes[0]
    lines = first.text.split("\n")
    is_titled = _is_lead_in(first) and not first.children and marks.is_only_the_word(lines[0])
    return is_titled or any(map(is_marked_header, lines))


def _ends_with_mark(nodes: list[Node]) -> bool:
    """Tags at the foot are the note's, although they stand in its last section."""
    return any(map(_is_bare_mark, takewhile(is_without_prose, _from_the_foot(nodes))))


def _from_the_foot(nodes: list[Node]) -> Iterator[Node]:
    """Up to the heading of the last section that is not empty. Footnotes lie below the foot."""
    for node in reversed(nodes):
        inside = list(_from_the_foot(node.children)) if node.level else []
        if inside or not (node.level or node.footnote):
            yield from (*inside, node)


def _holds_private_property(node: Node) -> bool:
    """Headings too, for front matter that is not at the very top is parsed as one."""
    if not node.level and node.shape is not Shape.PARAGRAPH:
        return False
    return _has_private_field(node.text) or any(map(_holds_private_property, node.children))


def sort_out(nodes: list[Node]) -> Iterator[tuple[Node, bool]]:
    """Each of these siblings, and whether it is hidden. That follows from their shape alone."""
    title: Node | None = None  # a marked line that the passages below it may belong to
    list_line = part = 0  # a list that starts by this line belongs to a hidden paragraph
    for node in nodes:
        if node.level or node.part != part or (title and _ends_entry(node, title)):
            title = None
        is_item, part = node.shape is Shape.ITEM, node.part
        is_hidden = title is not None or (is_item and node.line <= list_line)
        if _is_lead_in(node) or is_private(node):
            is_hidden, title = True, node if _is_lead_in(node) else title or _as_title(node)
        if not is_item:
            list_line = _last_start_of_list(node) if is_hidden else 0
        elif node.line <= list_line:
            list_line = sys.maxsize
        yield node, is_hidden


def _as_title(node: Node) -> Node | None:
    """One short line that does not end as a sentence does."""
    lines = _unmarked_lines(node)
    if node.shape is not Shape.PARAGRAPH or node.children or len(lines) != 1:
        return None
    is_short = len(links.ANY_LINK.sub("_", lines[0]).split()) <= _MOST_WORDS_IN_A_TITLE
    is_title = (is_short or node.bold_lines or lines[0].endswith(":")) and not is_sentence(lines[0])
    return node if is_title else None


def _ends_entry(node: Node, title: Node) -> bool:
    """A line does that opens as the title did, or with a time, or is a title with a link."""
    if node.shape is not Shape.PARAGRAPH or _is_lead_in(title):
        return False
    first = node.text.partition("\n")[0]
    if _TIME.match(first) or (0 in node.bold_lines and "[[" in first):
        return True
    return not is_sentence(first) and _opening(node) == _opening(title)


def _opening(node: Node) -> object:
    return 0 in node.bold_lines or node.text.startswith("[[") or node.text.lower().split()[:2]


def _last_start_of_list(node: Node) -> int:
    """Below a sentence, only a list with no gap is part of it."""
    lines = _unmarked_lines(node)
    if node.shape is not Shape.PARAGRAPH or not lines:
        return 0
    is_marked_above = any(map(marks.marks_passage, node.text.split("\n")[:-1]))
    is_closed = is_sentence(lines[0 if is_marked_above else -1]) and not _TIME.match(lines[0])
    return node.line + node.text.count("\n") + 1 if is_closed else sys.maxsize


def _unmarked_lines(node: Node) -> list[str]:
    return [*filter(None, map(marks.without_tags, node.text.split("\n")))]


def _is_lead_in(node: Node) -> bool:
    """A line such as **Private** acts as a heading."""
    if node.shape is not Shape.PARAGRAPH or node.text[:2] == "[!":
        return False
    is_alone = not node.children and marks.may_be_in(node.text)
    return (is_alone and marks.is_only_the_word(node.text)) or _has_bold_title(node)


def _has_bold_title(node: Node) -> bool:
    lines = node.text.split("\n") if node.bold_lines and marks.may_be_in(node.text) else []
    return any(marks.is_only_the_word(lines[at]) for at in node.bold_lines if at < len(lines))


def is_private(node: Node) -> bool:
    if node.cells:
        return marks.marks_row(node.cells)
    text = node.text if node.shape is Shape.CODE else links.without_code(node.text)
    if marks.may_be_in(text) and (
        marks.marks_passage(text) or _has_private_field(text) or _has_private_title(node, text)
    ):
        return True
    return _has_bare_mark(node.children)


def _has_private_title(node: Node, text: str) -> bool:
    first, *rest = text.split("\n")
    if callout := _CALLOUT.match(first):
        return marks.marks_title(callout[1])
    if node.shape is Shape.SECTION:
        return marks.marks_title(links.URL.sub("", TAGS_AND_LINKS.sub("x", first)))
    if node.shape is Shape.CODE:
        return first.startswith("title:") and marks.marks_title(first)  # an admonition
    titles = (first, *(line for line in rest if line.endswith(":") and not line.islower()))
    is_titled = bool(rest or node.children) and (
        any(map(marks.is_only_the_word, titles)) or _has_bold_title(node)
    )
    return is_titled or any(map(is_marked_header, (first, *rest)))


def _has_private_field(text: str) -> bool:
    if not marks.may_be_in(text):
        return False
    lines = [line for line in text.split("\n") if ":" in line]
    fields = (Field(field[1], [field[2]], 0) for field in map(FIELD.match, lines) if field)
    return any(map(marks.is_statement, lines)) or says_private(Properties().with_fields(fields))


def _has_bare_mark(nodes: list[Node]) -> bool:
    """A mark that stands by itself can only mean what it stands in."""
    return any(map(_is_bare_mark, nodes))


def _is_bare_mark(node: Node) -> bool:
    if not marks.may_be_in(node.text):
        return False
    lines = node.text.split("\n")
    if is_without_prose(node):
        return any(is_marked_header(line) or is_marked_stamp(line) for line in lines)
    is_lone_bullet = node.shape is Shape.ITEM and len(lines) == 1 and not node.children
    if node.shape is not Shape.PARAGRAPH and not is_lone_bullet:
        return False
    if is_lone_bullet and is_marked_header(node.text):
        return True
    # Below a line of prose, a mark closes that passage and is not bare.
    opening = takewhile(lambda line: not is_prose(line), lines)
    return any(not FIELD.match(line) and marks.marks_passage(line) for line in opening)


def is_prose(line: str) -> bool:
    return not (ONLY_TAGS.fullmatch(line) or FIELD.match(line) or marks.is_statement(line))
